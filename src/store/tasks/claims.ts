// Who has a task. Claims are in the shared store, or in the checkout of a writer that cannot write there.
import { taskKey } from '../../core/ids';
import { CLAIM_LIFE_MS, isClaimed, type Claim, type TaskState } from '../../core/task';
import { compact } from '../../util/json';
import { fieldsOf, textOf } from '../../util/lenient';
import { checkoutId, checkoutWithId, inOthers } from '../checkouts';
import { branchOf, type Files } from '../files';
import { CLAIMS } from '../layout';
import type { Transaction } from '../write/transaction';
import { noteTask } from './copies';

interface StoredClaim {
  /** 0 once it has been released. */
  until: number;
  /** Of a task's claims in several stores, the one with the highest counts. */
  serial: number;
  /** The task that it was for has gone. */
  void?: boolean;
  by?: string;
  /** The checkout's id. */
  checkout?: string;
}

function claimFile(id: string): string {
  return `${CLAIMS}/${taskKey(id)}.json`;
}

function readClaim(json: unknown): StoredClaim {
  const { until, serial, by, checkout, void: isVoid } = fieldsOf(json);
  return {
    until: Number(until) || 0,
    serial: Number(serial) || 0,
    void: isVoid === true || undefined,
    by: textOf(by),
    checkout: typeof checkout === 'string' ? checkout : undefined,
  };
}

function storedClaim(files: Files, id: string): StoredClaim | undefined {
  const claimIn = (each: Files): StoredClaim[] => {
    const claim = each.load(claimFile(id), readClaim)?.value;
    return claim ? [{ ...claim, checkout: claim.checkout ?? checkoutId(each) }] : [];
  };
  const shared = files.place ? claimIn(files.place.shared) : [];
  return [...shared, ...claimIn(files), ...inOthers(files, claimIn)].sort((a, b) => b.serial - a.serial)[0];
}

/** A claim ends with the checkout that it was made in. */
export function claimOf(files: Files, id: string): Claim | undefined {
  const stored = storedClaim(files, id);
  if (!stored || stored.void) return undefined;
  if (stored.checkout === undefined) return { until: stored.until, by: stored.by };
  const checkout = checkoutWithId(files, stored.checkout);
  if (!checkout) return { until: 0 };
  return { until: stored.until, by: stored.by, checkout: checkout.layout.root, branch: branchOf(checkout) };
}

function nextClaim(files: Files, id: string, claim: Omit<StoredClaim, 'serial'>): StoredClaim {
  return compact({ ...claim, serial: (storedClaim(files, id)?.serial ?? 0) + 1 });
}

function putClaim(transaction: Transaction, { id }: Pick<TaskState, 'id'>, claim: Omit<StoredClaim, 'serial'>): void {
  (transaction.shared ?? transaction).put(claimFile(id), nextClaim(transaction, id, claim));
}

export function claimTask(transaction: Transaction, task: TaskState, now: number, by: string | undefined): void {
  noteTask(transaction, task);
  putClaim(transaction, task, { until: now + CLAIM_LIFE_MS, by, checkout: checkoutId(transaction) });
}

/** A call on a task shows that its agent is still at work. */
export function renewClaim(transaction: Transaction, task: TaskState, now: number): void {
  if (isClaimed(task, now))
    putClaim(transaction, task, { ...storedClaim(transaction, task.id), until: now + CLAIM_LIFE_MS });
}

export function releaseClaim(transaction: Transaction, task: TaskState): void {
  if (task.claim?.until) putClaim(transaction, task, { until: 0 });
}

/** For a new task, whose id a deleted one may have had. */
export function voidClaim(transaction: Transaction, id: string): void {
  if (claimOf(transaction, id)) putClaim(transaction, { id }, { until: 0, void: true });
}

/** A change removes a file only by putting another in its place. */
export function removeTaskFile(transaction: Transaction, { id, file }: TaskState): void {
  transaction.put(claimFile(id), nextClaim(transaction, id, { until: 0, void: true }), { replaces: [file] });
}
