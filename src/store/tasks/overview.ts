import type { TaskState } from '../../core/task';
import { readAheadElsewhere } from '../closed/linksElsewhere';
import { withProblemsElsewhere, type ProblemAt } from '../reach';
import type { Store } from '../store';
import { hasTasks, scanTaskFiles } from './copies';
import { scanTasks } from './state';

export interface TaskOverview {
  tasks: TaskState[];
  problems: ProblemAt[];
}

/** The queue as a person is shown it, with the task files that are broken in any checkout. */
export async function readTaskOverview(store: Store): Promise<TaskOverview> {
  await store.index.catchUp(hasTasks);
  await readAheadElsewhere(store.peek(), hasTasks);
  return store.read((files) => {
    const { tasks, problems } = scanTasks(files);
    return { tasks, problems: withProblemsElsewhere(files, problems, (other) => scanTaskFiles(other).problems) };
  });
}
