// The decisions and records that a query names, by an id, the start of one, a number or a path.
import type { Decided } from '../store/closed/decided';
import { idOfKey } from '../store/closed/keys';
import { sameText } from '../util/text';
import type { Entry } from './entry';
import { stemOfFile } from './records/folders';
import type { DecisionRecord } from './records/record';

const MOST_NAMES = 5;
/** Without its "D-", only what starts as a minted id does is taken for one. */
const ID = /(?<![\w-])(?:d-[a-z0-9][\w-]*|0\d[a-z][a-z0-9]+)/gi;
const RECORD_NUMBER = /\badr[-_ ]?#?(\d{1,5})\b|^(0\d{2,4})$/gi;

export interface Named {
  entries: Set<Entry>;
  /** Whether the query is nothing but names that are known, so that its words need no looking for. */
  isAll: boolean;
}

function decisionsNamed(decided: Decided, name: string): Entry[] {
  const id = name.toUpperCase().replace(/^(?!D-)/, 'D-');
  const exact = decided.withId(id);
  return exact.length > 0 ? exact : decided.decisions.filter((packet) => idOfKey(packet.id).startsWith(id));
}

export function namedBy(query: string, decided: Decided, records: readonly DecisionRecord[]): Named {
  const text = query.slice(0, 2000).trim();
  const path = text.replaceAll('\\', '/').replace(/^\.\//, '');
  // A file called `caching.md` is not what "caching" asks for.
  const isNamed = (record: DecisionRecord): boolean =>
    sameText(record.path, path) || (/\d/.test(path) && sameText(stemOfFile(record.path), path.replace(/\.md$/i, '')));
  const byPath = records.filter(isNamed);
  if (byPath.length > 0) return { entries: new Set(byPath), isAll: true };

  const entries = new Set<Entry>();
  let rest = text;
  const take = (pattern: RegExp, find: (match: RegExpExecArray) => Entry[]): void => {
    for (const match of [...text.matchAll(pattern)].slice(0, MOST_NAMES)) {
      const found = find(match);
      for (const entry of found) entries.add(entry);
      if (found.length > 0) rest = rest.replace(match[0], '');
    }
  };
  take(ID, ([name]) => decisionsNamed(decided, name));
  take(RECORD_NUMBER, ([, named, padded]) => records.filter(({ number }) => number === Number(named ?? padded)));
  return { entries, isAll: entries.size > 0 && !/[\p{L}\p{N}]/u.test(rest.replace(/\S*\/|\.json/g, '')) };
}
