import { OLDEST } from '../../scripts/lib/editors.mjs';
import { test } from './support/fixtures';
import { mainJobTests } from './support/mainJob';

test.use({ version: OLDEST });
test.describe(`on VS Code ${OLDEST}`, mainJobTests);
