// Says where each list was asked, with as little as tells it from the others.
import { sep } from 'node:path';
import type { Origin } from '../protocol/panel';
import { branchIn } from '../util/gitLayout';
import { contains } from '../util/paths';
import { oneLine } from '../util/text';
import { isSignOff, type InboxList, type Project } from './list';

const LONGEST_NAME = 64;

/** Branches often differ only at their end. */
function shortened(name: string): string {
  const letters = [...oneLine(name)];
  if (letters.length > LONGEST_NAME) letters.splice(LONGEST_NAME / 2, letters.length - LONGEST_NAME + 1, '…');
  return letters.join('');
}

function branchOfList({ topics }: InboxList): string | undefined {
  return topics.findLast(({ packet }) => packet?.branch !== undefined && !packet.supersedes)?.packet?.branch;
}

export class Origins {
  /** `lists` are those that are drawn together, and `projects` all that are in reach. */
  constructor(
    private readonly lists: InboxList[],
    private readonly projects: Project[],
  ) {}

  /** Undefined where it goes without saying. */
  of(list: InboxList): Origin | undefined {
    const { project } = list;
    const { checkout } = project.store;
    if (!checkout) return undefined;
    const branch = branchOfList(list);
    const left = (branch !== undefined && branch !== branchIn(checkout.gitDir)) || undefined;
    const isOneOfSeveral = this.projects.some(({ store }) => (store.checkout?.top ?? checkout.top) !== checkout.top);
    if (!isOneOfSeveral && !left && !(isSignOff(list) && branch)) return undefined;
    const readsAlike = this.lists.some((other) => other.project !== project && branchOfList(other) === branch);
    const needsFolder = branch === undefined || readsAlike || this.isSubmodule(project);
    return { branch: branch && shortened(branch), folder: needsFolder ? this.folderOf(project) : undefined, left };
  }

  /** Some tools give every worktree the repository's name, each in a folder of its own. */
  folderOf({ name, root }: Project): string {
    const namesakes = this.projects.filter((other) => other.name === name && other.root !== root);
    if (namesakes.length === 0) return shortened(name);
    const parts = root.split(sep);
    const endings = parts.map((_part, index) => parts.slice(-index - 1).join(sep));
    return shortened(endings.find((ending) => !namesakes.some((other) => other.root.endsWith(sep + ending))) ?? root);
  }

  private isSubmodule({ store: { checkout: own } }: Project): boolean {
    return this.projects.some(
      ({ store: { checkout } }) =>
        own && checkout && checkout.commonDir !== own.commonDir && contains(checkout.top, own.top),
    );
  }
}
