// Reading across a repository's checkouts.
import { unlessItFails } from '../util/fs';
import { MAIN_WORKTREE } from '../util/gitLayout';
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

export function checkoutNamed(files: Files, name: string): Files | undefined {
  const isNamed = ({ place }: Files): boolean => place?.checkout.name === name;
  return isNamed(files) && files.layout.hasFolder('') ? files : checkoutsOf(files).find(isNamed);
}

/** What a removed checkout leaves goes to the main one. */
export function checkoutOrHeir(files: Files, name: string): Files | undefined {
  return checkoutNamed(files, name) ?? checkoutNamed(files, MAIN_WORKTREE) ?? checkoutsOf(files)[0];
}
