// A repository's tasks as the tree has read them, and the checkouts that their parts are in.
import type { TaskState } from '../../core/task';
import { checkoutsOf } from '../../store/checkouts';
import { findHome } from '../../store/homes';
import { TASKS } from '../../store/layout';
import { findFile, listFolder } from '../../store/packets';
import { onePerRepository } from '../../store/reach';
import { hasTasks, noteOf } from '../../store/tasks/copies';
import { readTaskOverview } from '../../store/tasks/overview';
import { unlessItFails } from '../../util/fs';
import { jsonStem } from '../../util/paths';
import type { Project, Projects } from '../projects';

export interface Queue {
  /** The checkout that it is read from, which is the window's own if it can be. */
  project: Project;
  tasks: TaskState[];
  /** The window has other queues, so its rows say which they are in. */
  isNamed: boolean;
}

/** One project for each queue that may hold a task. It reads no file. */
export function projectsWithTasks(projects: Projects): Project[] {
  return onePerRepository(projects.inReach, ({ store }) => store).filter(({ store }) => hasTasks(store.peek()));
}

/** A dropped task leaves a note, and its file on other branches. Only then must the tasks be read to tell. */
export async function hasLivingTask({ store }: Project): Promise<boolean> {
  const files = store.peek();
  const isLiving = (name: string): boolean => !noteOf(files, jsonStem(name))?.dropped;
  if (checkoutsOf(files).some((each) => listFolder(each, TASKS, []).some(isLiving))) return true;
  const { tasks, problems } = await readTaskOverview(store);
  return tasks.length + problems.length > 0;
}

export function homeProject(projects: Projects, viewer: Project, id: string): Project {
  const home = findHome(viewer.store, id);
  return (home && projects.at(home.root)) ?? viewer;
}

/** A decision that the window's own branch has is shown from there, as History does. */
export function rootOfDecision({ store, root }: Project, id: string): string {
  const isOwn = unlessItFails(() => findFile(store.peek(), id)?.value?.closedAt !== undefined);
  return isOwn ? root : (findHome(store, id)?.root ?? root);
}
