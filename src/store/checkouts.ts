// Reading across a repository's checkouts.
import { unlessItFails } from '../util/fs';
import { worktreeId, MAIN_WORKTREE } from '../util/gitLayout';
import type { Files } from './files';

export function checkoutsOf(files: Files): Files[] {
  return files.place?.checkouts() ?? [files];
}

export function isRemoved(files: Files): boolean {
  return !checkoutsOf(files).includes(files);
}

/** What the other checkouts hold. One that cannot be read hides no other, and is reported where it is opened. */
export function inOthers<T>(files: Files, reader: (other: Files) => T | T[] | undefined): T[] {
  return checkoutsOf(files).flatMap((other) => (other === files ? [] : (unlessItFails(() => reader(other)) ?? [])));
}

/** How the shared store names a checkout. */
export function checkoutId({ place }: Files): string | undefined {
  return place && worktreeId(place.checkout);
}

export function checkoutWithId(files: Files, id: string): Files | undefined {
  const hasId = (each: Files): boolean => id.startsWith(each.place?.checkout.name ?? '') && checkoutId(each) === id;
  return hasId(files) && files.layout.hasFolder('') ? files : checkoutsOf(files).find(hasId);
}

/** What a removed checkout leaves goes to the main one. */
export function checkoutOrHeir(files: Files, id: string): Files | undefined {
  return checkoutWithId(files, id) ?? checkoutWithId(files, MAIN_WORKTREE) ?? checkoutsOf(files)[0];
}
