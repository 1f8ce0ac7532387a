// To pin names that were added: PIN_NAMES=1 npx vitest run publicNames
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectedManifest } from '../../scripts/lib/generate.mjs';
import { ROOT } from '../support/project';
import { addSchema, breakages, currentSurface } from '../support/publicSurface';

const PINNED = join(ROOT, 'test/fixtures/public-names.json');
const json = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

test('no public name is gone, and no input is narrowed', () => {
  const current = currentSurface();
  expect(breakages(json(PINNED), current)).toEqual([]);
  if (process.env.PIN_NAMES) writeFileSync(PINNED, `${JSON.stringify(current, null, 2)}\n`);
});

const kind = { type: 'string', enum: ['a', 'b'] };
const tags = { type: 'array', maxItems: 5 };
const schema = { type: 'object', properties: { kind, tags }, required: ['kind'] };

test.each([
  [{ properties: { kind, tags, more: { type: 'object', required: ['inner'] } } }, []],
  [{ properties: { kind: { ...kind, enum: ['a', 'b', 'c'] }, tags: { ...tags, maxItems: 9 } }, required: [] }, []],
  [{ properties: { kind } }, ['removed: x.tags', 'removed: x.tags takes array']],
  [{ properties: { kind, tags: { ...tags, type: 'string' } } }, ['removed: x.tags takes array']],
  [{ properties: { kind: { ...kind, enum: ['a'] }, tags } }, ['narrowed: x.kind enum']],
  [
    { properties: { kind, tags: { ...tags, minItems: 1, maxItems: 4 } } },
    ['narrowed: x.tags minItems', 'narrowed: x.tags maxItems'],
  ],
  [{ required: ['kind', 'tags'] }, ['narrowed: x required']],
])('the comparison passes additions, and fails removals and narrowing: %#', (change, found) => {
  const surfaceOf = (value: object) => addSchema({ offers: [], demands: {} }, 'x', value);
  expect(breakages(surfaceOf(schema), surfaceOf({ ...schema, ...change }))).toEqual(found);
});

test('package.json holds what "npm run manifest" generates', async () => {
  const manifest = json(join(ROOT, 'package.json'));
  expect(manifest).toEqual(await expectedManifest());
});
