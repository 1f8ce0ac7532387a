// Which record replaced which. Either of the two may say so.
import { posix } from 'node:path';
import { stemOfFile } from './folders';
import { targetOf } from './readRecord';
import { newestRecordFirst, type DecisionRecord, type Reference, type Stated } from './record';

type Finder = (reference: Reference, from: string) => string | undefined;

function finderAmong(stated: Map<string, Stated>): Finder {
  const named = new Map<string | number, string[]>();
  for (const [path, { number, exportOf }] of stated)
    for (const name of [stemOfFile(path).toLowerCase(), number, exportOf?.toLowerCase()])
      if (name !== undefined) named.set(name, [...(named.get(name) ?? []), path]);
  // Each package may count from 1, so a name means the nearest record, and none where two are as near.
  const nearest = (name: string | number, from: string): string | undefined => {
    const all = named.get(name) ?? [];
    const beside = all.filter((path) => posix.dirname(path) === posix.dirname(from));
    const found = beside.length > 0 ? beside : all;
    return found.length === 1 ? found[0] : undefined;
  };
  return ({ text, href }, from) => {
    const target = href === undefined ? text : targetOf(href, from);
    // A link to another repository's record names none of these, whatever its number.
    if (target === undefined && !href?.startsWith('#')) return undefined;
    if (target !== undefined && stated.has(target)) return target;
    const [, number] = /^(?:adr[-_ ]?)?#?(\d{1,5})(?:$|[.:] )/i.exec(text) ?? [];
    const byName = nearest(stemOfFile(target ?? '').toLowerCase(), from);
    return byName ?? (number === undefined ? undefined : nearest(Number(number), from));
  };
}

/** The records by their paths, newest first. */
export function linkRecords(stated: Map<string, Stated>): DecisionRecord[] {
  const find = finderAmong(stated);
  const successors = new Map<string, NonNullable<DecisionRecord['supersededBy']>>();
  for (const [path, { replaces, title, state }] of stated) {
    // A proposal replaces nothing until it is accepted.
    if (state === 'proposed' || state === 'rejected' || state === 'unclear') continue;
    for (const old of replaces.map((reference) => find(reference, path)))
      if (old !== undefined && old !== path) successors.set(old, { title, path });
  }
  const records = [...stated].map(([path, said]): DecisionRecord => {
    const { replacedBy } = said;
    const next = replacedBy.map((reference) => find(reference, path)).find((other) => other && other !== path);
    const named = next === undefined ? undefined : { title: stated.get(next)?.title ?? next, path: next };
    const supersededBy = named ?? successors.get(path) ?? (replacedBy[0] && { title: replacedBy[0].text });
    const record: DecisionRecord = { source: 'adr', path, ...said };
    if (!supersededBy) return record;
    // Its own words are out of date if they still say "accepted".
    const status = said.state === 'accepted' ? 'superseded' : said.status;
    return { ...record, state: 'superseded', status, supersededBy };
  });
  return records.sort(newestRecordFirst);
}
