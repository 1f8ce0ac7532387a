import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { namesIn, statOf } from '../../util/fs';
import { tryGit } from '../../util/git';
import type { Disk } from '../disk';
import { DECISIONS, type Layout } from '../layout';

const KEEP = 'parked/.gitkeep';

/** Git refuses a switch or a pop that would bring a file which is already here untracked, even an equal one. */
async function isNameTaken({ root }: Layout, checkouts: string[]): Promise<boolean> {
  const path = `${DECISIONS}/${KEEP}`;
  if (checkouts.some((checkout) => statOf(join(checkout, path)))) return true;
  const log = ['log', '-1', '--all', '--reflog', '--full-history', '--no-show-signature', '--since=30.days'];
  return (await tryGit(root, [...log, '--format=%H', '--', path])) !== undefined;
}

/**
 * When the last committed packet leaves `parked/`, git takes the whole folder as renamed, and a merge then moves
 * another branch's open questions into `resolved/`. A file that stays in the folder prevents that.
 */
export async function keepParkedFolder(layout: Layout, disk: Disk, checkouts: () => string[]): Promise<void> {
  if (!statOf(join(layout.root, '.git')) || namesIn(layout.path('parked')).length > 0) return;
  if (!(await tryGit(layout.root, ['ls-files', '--', `${DECISIONS}/parked`]))) return;
  const file = (await isNameTaken(layout, checkouts())) ? `${KEEP}-${randomUUID().slice(0, 8)}` : KEEP;
  await disk.create(layout.path(file), '', false);
}
