// A task's file can be in several checkouts and in several versions, and git can bring an old one back. This finds the
// one that counts, with the help of a note in the shared store.
import { taskKey } from '../../core/ids';
import type { Problem } from '../../core/packet';
import { oldestTaskFirst, readTask, type TaskFile } from '../../core/task';
import { digestOfJson } from '../../util/digest';
import { statOf, unlessItFails } from '../../util/fs';
import { groupBy } from '../../util/groupBy';
import { compact, isObject, type JsonObject } from '../../util/json';
import { textOf, textsOf } from '../../util/lenient';
import { jsonStem } from '../../util/paths';
import { checkoutsOf, inOthers } from '../checkouts';
import { branchOf, type Files, type Loaded } from '../files';
import { TASKS } from '../layout';
import { listFolder } from '../packets';
import { Transaction } from '../write/transaction';

const MOST_VERSIONS = 50;

/** What git must not undo of a task. */
export interface TaskNote {
  /** The file as it last counted. */
  raw: JsonObject;
  /** The digests of the versions that have been seen, the one that counts last. Any other is a new edit. */
  versions: string[];
  autoOk: boolean;
  completedAt?: string;
  summary?: string;
  /** The branch that it was completed on. */
  branch?: string;
  dropped?: boolean;
  /** The user took it off auto-OK, which no version of its file undoes. */
  needsSignOff?: boolean;
  /** Git took its file away along with a question, and it goes on without one. */
  outlivesFile?: boolean;
  /** The root and the branch of the checkout whose file counted. */
  heldAt?: string;
  heldOn?: string;
}

interface Copy {
  files: Files;
  task: TaskFile;
}

function readNote(json: unknown): TaskNote | undefined {
  if (!isObject(json) || !isObject(json.raw)) return undefined;
  return {
    raw: json.raw,
    versions: textsOf(json.versions),
    autoOk: json.autoOk === true,
    completedAt: textOf(json.completedAt),
    summary: textOf(json.summary),
    branch: textOf(json.branch),
    dropped: json.dropped === true,
    needsSignOff: json.needsSignOff === true,
    outlivesFile: json.outlivesFile === true,
    heldAt: textOf(json.heldAt),
    heldOn: textOf(json.heldOn),
  };
}

function noteFile(id: string): string {
  return `${TASKS}/${taskKey(id)}.json`;
}

export function noteOf({ place }: Files, id: string): TaskNote | undefined {
  return place?.shared.load(noteFile(id), readNote)?.value;
}

function namesOf(files: Files, problems: Problem[], id?: string): string[] {
  const names = listFolder(files, TASKS, problems);
  return id === undefined ? names : names.filter((name) => taskKey(name) === taskKey(`${id}.json`));
}

function loadTask(files: Files, name: string): Loaded<TaskFile> | undefined {
  return files.load(`${TASKS}/${name}`, (json, causes) => readTask(json, name, causes));
}

/** One checkout's own task files, oldest first. With an id, only that one. */
export function scanTaskFiles(files: Files, id?: string): { tasks: TaskFile[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const tasks = namesOf(files, problems, id).flatMap((name) => {
    const loaded = loadTask(files, name);
    problems.push(...(loaded?.problems ?? []));
    return loaded?.value ?? [];
  });
  return { tasks: tasks.sort(oldestTaskFirst), problems };
}

/** A writer without the shared lock could claim what another does, so it keeps to its own checkout's tasks. */
function inOthersWithTasks<T>(files: Files, reader: (other: Files) => T[]): T[] {
  return files instanceof Transaction && !files.shared ? [] : inOthers(files, reader);
}

function copiesIn(files: Files, id?: string): Copy[] {
  return scanTaskFiles(files, id).tasks.map((task) => ({ files, task }));
}

/** A new edit comes before all that were seen. Of two, the one that appeared later, since a new worktree copies old ones. */
function latestOf(copies: Copy[], { versions }: Pick<TaskNote, 'versions'> = { versions: [] }): Copy | undefined {
  const byVersion = groupBy(copies, ({ task }) => digestOfJson(task.raw));
  const savedAt = ({ files, task }: Copy): number => statOf(files.layout.path(task.file))?.mtimeMs ?? Date.now();
  const rank = ([version, same]: [string, Copy[]]): number =>
    versions.includes(version) ? versions.indexOf(version) : Math.min(...same.map(savedAt));
  return [...byVersion].sort((a, b) => rank(b) - rank(a))[0]?.[1][0];
}

function merged(copies: Copy[], note: TaskNote | undefined): TaskFile | undefined {
  const latest = latestOf(copies, note);
  if (!latest) return undefined;
  const { task, files } = latest;
  const isNew = (copy: TaskFile): boolean => !note?.versions.includes(digestOfJson(copy.raw));
  const sameTask = (raw: JsonObject): boolean => raw.created_at === task.raw.created_at;
  // An old branch can bring a version that was never seen.
  const isNoted = note && (!isNew(task) || (task.createdAt !== undefined && sameTask(note.raw)));
  if (isNoted && note.dropped) return undefined;
  const reopenedByHand = isNew(task) && task.summary !== undefined;
  const others = [
    note && sameTask(note.raw) ? note : undefined,
    ...copies.map((copy) => (isNew(copy.task) && sameTask(copy.task.raw) ? copy.task : undefined)),
  ];
  const { completedAt, summary } = [task, ...(reopenedByHand ? [] : others)].find((each) => each?.completedAt) ?? task;
  const autoOk = task.autoOk && (isNew(task) || note?.autoOk === true) && !(isNoted && note.needsSignOff);
  return { ...task, autoOk, completedAt, summary, holder: files.layout.root };
}

function withoutFile(id: string, note: TaskNote | undefined): TaskFile | undefined {
  if (!note || note.dropped) return undefined;
  const { raw, autoOk, completedAt, summary } = note;
  return unlessItFails(() => ({ ...readTask(raw, `${textOf(raw.id) ?? id}.json`, []), autoOk, completedAt, summary }));
}

/**
 * The repository's tasks, oldest first. With an id, only that one. Those with no `holder` have no file left, and the
 * caller decides whether they were dropped. This checkout's file that cannot be read keeps its task out.
 */
export function defineTasks(files: Files, id?: string): { tasks: TaskFile[]; problems: Problem[] } {
  const own = scanTaskFiles(files, id);
  const keyOf = (name: string): string => taskKey(jsonStem(name));
  const others = inOthersWithTasks(files, (other) => copiesIn(other, id));
  const copies = groupBy([...own.tasks.map((task) => ({ files, task })), ...others], ({ task }) => taskKey(task.id));
  const readable = new Set(own.tasks.map((task) => taskKey(task.id)));
  const unreadable = new Set(
    namesOf(files, [], id)
      .map(keyOf)
      .filter((key) => !readable.has(key)),
  );
  const noted = files.place ? namesOf(files.place.shared, [], id).map(keyOf) : [];
  const tasks = [...new Set([...copies.keys(), ...noted])].flatMap((key) => {
    if (unreadable.has(key)) return [];
    const [found, note] = [copies.get(key), noteOf(files, key)];
    return (found ? merged(found, note) : withoutFile(key, note)) ?? [];
  });
  return { tasks: tasks.sort(oldestTaskFirst), problems: own.problems };
}

/** Whether there may be a task, without reading any. */
export function hasTasks(files: Files): boolean {
  const names = (each: Files): string[] => namesOf(each, []);
  return (
    [files, files.place?.shared].some((each) => each && names(each).length > 0) || inOthers(files, names).length > 0
  );
}

export function branchAt(files: Files, root: string | undefined): string | undefined {
  const checkout = checkoutsOf(files).find(({ layout }) => layout.root === root);
  return checkout && branchOf(checkout);
}

/** Notes a task as it stands, with the versions of its file that it outranks. */
export function noteTask(transaction: Transaction, task: TaskFile, more: Partial<TaskNote> = {}): void {
  const { id, raw, autoOk, completedAt, summary, holder } = task;
  if (!transaction.shared) return;
  const before = noteOf(transaction, id);
  const present = [...copiesIn(transaction, id), ...inOthers(transaction, (other) => copiesIn(other, id))];
  const seen = new Set([...(before?.versions ?? []), ...present.map((copy) => digestOfJson(copy.task.raw))]);
  seen.delete(digestOfJson(raw));
  const note: TaskNote = compact({
    raw,
    versions: [...seen, digestOfJson(raw)].slice(-MOST_VERSIONS),
    autoOk,
    completedAt,
    summary,
    branch: completedAt && before?.branch,
    dropped: false,
    needsSignOff: before?.needsSignOff === true && before.raw.created_at === raw.created_at,
    outlivesFile: holder === undefined,
    heldAt: holder,
    heldOn: branchAt(transaction, holder),
    ...more,
  });
  if (JSON.stringify(note) !== JSON.stringify(before)) transaction.shared.put(noteFile(id), note, { durable: false });
}

/** Writes a task's file in this checkout, as the version that counts. `task` says what git had undone of it. */
export function putTaskFile(transaction: Transaction, file: string, raw: JsonObject, task?: Partial<TaskFile>): void {
  const written = readTask(raw, file.slice(TASKS.length + 1), []);
  // The version that it overwrites must be noted too, or git could bring that back as a new edit.
  noteTask(transaction, { ...written, ...task, raw, holder: transaction.layout.root });
  transaction.put(file, raw);
}
