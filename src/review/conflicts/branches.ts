// Whose each side of a conflict is. Git's own labels say "HEAD" and a hash, and a rebase swaps them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Store } from '../../store/store';
import { tryGit } from '../../util/git';
import { branchIn, textIn } from '../../util/gitLayout';

type Names = [string | undefined, string | undefined];

const STASH_LABEL = 'Stashed changes';
const HASH = /^[0-9a-f]{7,64}$/;

/** The names for the operation that git is in the middle of, if it is in one. */
export async function namesInProgress({ root, checkout }: Store, useGit: boolean): Promise<Names | undefined> {
  if (!checkout) return undefined;
  const { gitDir } = checkout;
  const noted = (file: string): string | undefined => textIn(join(gitDir, file))?.split('\n')[0];
  const branchAt = async (file: string): Promise<string | undefined> => {
    const hash = noted(file) ?? '';
    if (!useGit || !HASH.test(hash)) return undefined;
    const name = await tryGit(root, [
      'name-rev',
      '--name-only',
      '--no-undefined',
      '--exclude=refs/tags/*',
      '--exclude=*/HEAD',
      hash,
    ]);
    return name?.replace(/^remotes\/|[~^].*$/g, '') ?? hash.slice(0, 7);
  };
  const rebase = ['rebase-merge', 'rebase-apply'].find((folder) => noted(`${folder}/onto`));
  if (rebase) {
    const rebased = /^refs\/heads\/(.+)/.exec(noted(`${rebase}/head-name`) ?? '')?.[1];
    return [await branchAt(`${rebase}/onto`), rebased];
  }
  const incoming = ['MERGE_HEAD', 'CHERRY_PICK_HEAD'].find((file) => existsSync(join(gitDir, file)));
  return incoming ? [branchIn(gitDir), await branchAt(incoming)] : undefined;
}

/** `labels` are the markers' own, which is all that is known of markers that were committed. */
export function namesOfSides({ checkout }: Store, inProgress: Names | undefined, labels: Names): Names {
  const [ours, theirs] = labels;
  if (theirs === STASH_LABEL) return [(checkout && branchIn(checkout.gitDir)) ?? ours, 'your stash'];
  // Several branches can be at one commit, and a merge's marker has the one that the user named.
  const named = theirs && !/^[0-9a-f]{7,64}\b/.test(theirs) ? theirs : undefined;
  return [inProgress?.[0] ?? ours, named ?? inProgress?.[1] ?? theirs];
}
