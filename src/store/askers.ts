// Who asked each parked question. It holds sessions, so it is local state.
import { mintedAt } from '../core/ids';
import { compact, isObject } from '../util/json';
import { textOf } from '../util/lenient';
import { DAY_MS } from '../util/sizes';
import type { Files } from './files';
import { ASKERS } from './layout';
import { findPacket } from './packets';
import type { Transaction } from './write/transaction';

/** A packet that is nowhere may be in a stash or on another branch, so its asker is kept this long after it asked. */
const MISSING_LIFE_MS = 30 * DAY_MS;

export interface StoredAsker {
  name?: string;
  session?: string;
}

export function loadAsker(files: Files, id: string): StoredAsker | undefined {
  return files.load(`${ASKERS}/${id}.json`, (json) =>
    isObject(json) ? compact({ name: textOf(json.name), session: textOf(json.session) }) : undefined,
  )?.value;
}

function isSpent(files: Files, id: string, now: number): boolean {
  const found = findPacket(files, id);
  if (!found) return now - (mintedAt(id) ?? 0) > MISSING_LIFE_MS;
  return found.value !== undefined && found.value.state !== 'open';
}

/** Also clears away the askers of closed questions, which git can close as well as we can. */
export function saveAsker(transaction: Transaction, id: string, asker: StoredAsker, now: number): void {
  const spent = transaction
    .names(ASKERS)
    .flatMap((name) => /^(D-[\w-]+)\.json$/.exec(name)?.[1] ?? [])
    .filter((other) => isSpent(transaction, other, now));
  transaction.put(`${ASKERS}/${id}.json`, compact(asker), {
    replaces: spent.map((other) => `${ASKERS}/${other}.json`),
  });
}
