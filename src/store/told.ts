// The questions that a user who is away has been told of. Making a question's file is what elects a window to tell.
import { errnoOf } from '../util/errors';
import { statOf } from '../util/fs';
import { DAY_MS } from '../util/sizes';
import { LOCAL, TOLD } from './layout';
import type { Store } from './store';

const LIFE_MS = 30 * DAY_MS;

/** True for the first of all windows to ask. Where nothing can be noted it is true for each, since silence is worse. */
export async function claimTelling(store: Store, name: string): Promise<boolean> {
  try {
    // A project in which the product has not been used gets no files.
    const place = [store.repository?.shared, store].find((each) => each?.layout().hasFolder(LOCAL));
    if (!place) return true;
    place.layout().makeFolder(TOLD, place.disk);
    const pathOf = (file: string): string => place.path(`${TOLD}/${file}`);
    await place.disk.create(pathOf(`${name}.json`), '{}', false);
    const madeAt = (file: string): number => statOf(pathOf(file))?.mtimeMs ?? NaN;
    const oldest = madeAt(`${name}.json`) - LIFE_MS;
    for (const file of place.peek().names(TOLD)) if (madeAt(file) < oldest) place.disk.remove(pathOf(file));
    return true;
  } catch (error) {
    return errnoOf(error) !== 'EEXIST';
  }
}
