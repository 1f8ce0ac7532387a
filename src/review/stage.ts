// Puts closed decisions into git's index. Nothing here commits.
import { setTimeout as sleep } from 'node:timers/promises';
import { taskKey } from '../core/ids';
import { CLOSED_FOLDERS, FOLDERS, OPEN_FOLDERS, type Packet } from '../core/packet';
import { idOfFileName } from '../core/readPacket';
import type { History } from '../store/closed/history';
import { readClosed } from '../store/closed/reader';
import { awayIds, restoreLost } from '../store/kept/lost';
import { keepSettledByHand } from '../store/kept/settled';
import { DECISIONS, folderOf, liesIn, TASKS } from '../store/layout';
import { findFile } from '../store/packets';
import { statOf, unlessItFails } from '../util/fs';
import { git, GitError } from '../util/git';
import { CLOSED_PATHS, fileStatuses, type FileStatus, type Selection } from './branch';
import { conflictedFiles } from './conflicts/versions';

const LOCK_RETRIES = 5;
const PATHS = [...CLOSED_FOLDERS, ...OPEN_FOLDERS, TASKS].map((folder) => `${DECISIONS}/${folder}`);
/** New or edited. A deleted record is for the user to stage. */
const WRITTEN = /^(\?\?|[ MA]M| A)$/;
const DELETED = /^[ MA]D$/;
const UNMERGED = /^(U.|.U|AA|DD)$/;
const CHANGED_BY_BOTH = /^(UU|AA)$/;

export interface Staged {
  decisions: Packet[];
  /** All that was staged, tasks and the removal of open copies included. */
  files: string[];
  /** How many decisions git is told to ignore. */
  ignored: number;
  /** How many that git had destroyed were written back first. */
  restored: number;
  /** How many packets are left in a merge conflict. */
  conflicts: number;
}

function nameOf(file: string): string {
  return file.slice(folderOf(file).length + 1);
}

/** By each changed file, the closed packet of its id. Another checkout's whole history is not read for this. */
async function closedPackets(history: History, statuses: FileStatus[]): Promise<Map<string, Packet>> {
  const packets = new Map<string, Packet>();
  await history.visit(statuses, ({ file }, files) => {
    const id = idOf(file);
    const isClosed = liesIn(CLOSED_FOLDERS, file);
    const usual = id ? unlessItFails(() => findFile(files, id))?.value : undefined;
    const packet = usual ?? (id && isClosed ? readClosed(files.layout, file)?.value : undefined);
    if (packet && packet.state !== 'open') packets.set(file, packet);
  });
  return packets;
}

function idOf(file: string): string | undefined {
  return folderOf(file) === TASKS ? undefined : idOfFileName(nameOf(file));
}

/**
 * Staging a conflict marks it settled, so these are only the ids of which one readable outcome is left where there were
 * two. An edit against a deletion leaves one by itself, and is for the user to stage.
 */
function settledIds({ store }: History, packets: Map<string, Packet>, statuses: FileStatus[]): Set<string> {
  const settled = new Set<string>();
  for (const { file, code } of statuses) {
    const packet = packets.get(file);
    if (!packet || !(UNMERGED.test(code) || DELETED.test(code))) continue;
    const isRival = file !== packet.file && liesIn(CLOSED_FOLDERS, file);
    if (!isRival && !CHANGED_BY_BOTH.test(code)) continue;
    const left = FOLDERS.filter((folder) => statOf(store.path(`${folder}/${nameOf(file)}`)));
    if (left.length === 1) settled.add(packet.id);
  }
  return settled;
}

function unmergedIds(statuses: FileStatus[]): Set<string> {
  return new Set(statuses.flatMap(({ file, code }) => (UNMERGED.test(code) && idOf(file)) || []));
}

function plan(packets: Map<string, Packet>, statuses: FileStatus[], settled: Set<string>, only?: Selection): Staged {
  const conflicts = only ? 0 : [...unmergedIds(statuses)].filter((id) => !settled.has(id)).length;
  const staged: Staged = { decisions: [], files: [], ignored: 0, restored: 0, conflicts };
  const tasks = new Set<string>();
  for (const { file, code } of statuses) {
    const packet = packets.get(file);
    if (!packet || (only && !only(packet))) continue;
    if (packet.file !== file) {
      const isOpenCopy = DELETED.test(code) && liesIn(OPEN_FOLDERS, file);
      if (isOpenCopy || (settled.has(packet.id) && code[1] !== ' ')) staged.files.push(file);
    } else if (code === '!!') {
      staged.ignored++;
    } else if (WRITTEN.test(code) || (UNMERGED.test(code) && settled.has(packet.id))) {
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

/** Whether git's index has these closed packets as they are now. */
export async function areStaged(root: string, packets: Packet[]): Promise<boolean> {
  if (packets.some(({ onlyKept }) => onlyKept)) return false;
  const statuses = await fileStatuses(root, CLOSED_PATHS);
  return !statuses.some(({ file, code }) => code[1] !== ' ' && packets.some((packet) => packet.file === file));
}

/** Stages closed packets, the removal of their open copies, and tasks. With `only`, just those packets and their tasks. */
export async function stageDecisions(history: History, only?: Selection): Promise<Staged> {
  const { store } = history;
  const { root } = store;
  const restored = await restoreLost(store, await store.read((files) => awayIds(files, only)));
  for (let attempt = 0; ; attempt++) {
    const statuses = await fileStatuses(root, PATHS);
    const packets = await closedPackets(history, statuses);
    const settled = settledIds(history, packets, statuses);
    const unmerged = unmergedIds(statuses);
    const added = [...(await conflictedFiles(root))]
      .flatMap((file) => idOf(file) ?? [])
      .filter((id) => !unmerged.has(id));
    await keepSettledByHand(store, [...new Set([...settled, ...added])]);
    const staged = plan(packets, statuses, settled, only);
    const paths = staged.files.map((file) => `${DECISIONS}/${file}\0`).join('');
    try {
      if (paths) await git(root, ['update-index', '--add', '--remove', '-z', '--stdin'], paths);
      return { ...staged, restored: restored.length };
    } catch (error) {
      // Another git is at work. What it does may change the plan, so that is made anew.
      if (attempt === LOCK_RETRIES || !(error instanceof GitError && /index\.lock|File exists/.test(error.message)))
        throw error;
      await sleep(50 * 2 ** attempt);
    }
  }
}
