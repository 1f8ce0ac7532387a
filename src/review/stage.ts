// Puts closed decisions into git's index. Nothing here commits.
import { setTimeout as sleep } from 'node:timers/promises';
import { taskKey } from '../core/ids';
import { CLOSED_FOLDERS, OPEN_FOLDERS, type Packet } from '../core/packet';
import { idOfFileName } from '../core/readPacket';
import type { History } from '../store/closed/history';
import { DECISIONS, folderOf, TASKS } from '../store/layout';
import { git, GitError } from '../util/git';
import { fileStatuses, type FileStatus, type Selection } from './branch';

const LOCK_RETRIES = 5;
const PATHS = [...CLOSED_FOLDERS, ...OPEN_FOLDERS, TASKS].map((folder) => `${DECISIONS}/${folder}`);
/** New or edited. Staging a conflict would mark it settled, and a deleted record is for the user to stage. */
const WRITTEN = /^(\?\?|[ MA]M| A)$/;
const DELETED = /^[ MA]D$/;

export interface Staged {
  decisions: Packet[];
  /** All that was staged, tasks and the removal of open copies included. */
  files: string[];
  /** How many decisions git is told to ignore. */
  ignored: number;
}

function plan(history: History, statuses: FileStatus[], only: Selection | undefined): Staged {
  const staged: Staged = { decisions: [], files: [], ignored: 0 };
  const nameOf = (file: string): string => file.slice(folderOf(file).length + 1);
  const tasks = new Set<string>();
  for (const { file, code } of statuses) {
    const packet = history.get(idOfFileName(nameOf(file)) ?? '');
    if (!packet || folderOf(file) === TASKS || (only && !only(packet))) continue;
    if (packet.file !== file) {
      if (DELETED.test(code) && OPEN_FOLDERS.some((open) => open === folderOf(file))) staged.files.push(file);
    } else if (code === '!!') {
      staged.ignored++;
    } else if (WRITTEN.test(code)) {
      staged.decisions.push(packet);
      staged.files.push(file);
      if (packet.task) tasks.add(`${taskKey(packet.task)}.json`);
    }
  }
  for (const { file, code } of statuses) {
    const isTask = folderOf(file) === TASKS && /^[^.].*\.json$/i.test(nameOf(file));
    if (isTask && WRITTEN.test(code) && (!only || tasks.has(taskKey(nameOf(file))))) staged.files.push(file);
  }
  return staged;
}

/** Stages closed packets, the removal of their open copies, and tasks. With `only`, just those packets and their tasks. */
export async function stageDecisions(history: History, only?: Selection): Promise<Staged> {
  const { root } = history.store;
  for (let attempt = 0; ; attempt++) {
    const statuses = await fileStatuses(root, PATHS);
    const staged = plan(await history.refresh(), statuses, only);
    const paths = staged.files.map((file) => `${DECISIONS}/${file}\0`).join('');
    try {
      if (paths) await git(root, ['update-index', '--add', '--remove', '-z', '--stdin'], paths);
      return staged;
    } catch (error) {
      // Another git is at work. What it does may change the plan, so that is made anew.
      if (attempt === LOCK_RETRIES || !(error instanceof GitError && /index\.lock|File exists/.test(error.message)))
        throw error;
      await sleep(50 * 2 ** attempt);
    }
  }
}
