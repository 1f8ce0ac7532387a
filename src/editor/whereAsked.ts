import type { Packet } from '../core/packet';
import { branchOf } from '../store/files';
import type { Project, Projects } from './projects';

function repositoryOf({ store }: Project): string | undefined {
  return store.repository?.shared.root;
}

/** Says which checkout a question is from, as in "on fix-cart". Undefined where the window knows no other. */
export function whereAsked({ all, inReach }: Projects, project: Project, packet?: Packet): string | undefined {
  const repository = repositoryOf(project);
  if (repository === undefined) return undefined;
  const isSibling = (other: Project): boolean => repositoryOf(other) === repository;
  if (all.includes(project) && inReach.filter(isSibling).length < 2) return undefined;
  const branch = packet?.branch ?? branchOf(project.store.peek());
  // A submodule's branch says little without its folder.
  const folder = (!branch || !all.some(isSibling)) && `in ${project.name}`;
  return [branch && `on ${branch}`, folder].filter(Boolean).join(' ');
}
