import { join } from 'node:path';
import { namesIn, statOf } from '../../util/fs';
import { tryGit } from '../../util/git';
import type { Disk } from '../disk';
import { DECISIONS, type Layout } from '../layout';

/**
 * When the last committed packet leaves `parked/`, git takes the whole folder as renamed, and a merge then moves
 * another branch's open questions into `resolved/`. A file that stays in the folder prevents that.
 */
export async function keepParkedFolder(layout: Layout, disk: Disk): Promise<void> {
  if (!statOf(join(layout.root, '.git')) || namesIn(layout.path('parked')).length > 0) return;
  if (await tryGit(layout.root, ['ls-files', '--', `${DECISIONS}/parked`]))
    await disk.create(layout.path('parked/.gitkeep'), '', false);
}
