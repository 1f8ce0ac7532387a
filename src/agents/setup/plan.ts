// Works out what setup would change, and then changes exactly that.
import { dirname } from 'node:path';
import { CodedError, errnoOf, invalid, messageOf } from '../../util/errors';
import { unlessItFails } from '../../util/fs';
import { groupBy } from '../../util/groupBy';
import { textsOf } from '../../util/lenient';
import { HOSTS } from '../hosts/all';
import type { Host } from '../hosts/host';
import { isLink, readText, removeFile, replaceFile, requireWritable } from './hostFiles';
import { launchOf } from './launch';
import { Launcher } from './launcher';
import { findProgram, launcherPath, type Machine } from './machine';
import { forgetOriginal, noteOriginal, restored } from './originals';
import { hookFiles, hookParts, serverPart, skillParts, type Part } from './parts';
import { scopeOf, type Scope, type Target } from './scope';
import { connectionOf } from './survey';

const PROGRAM = 'decision-panel';
const BYTE_ORDER_MARK = '\ufeff';
/** A new file in the user's configuration may come to hold their keys. */
const PRIVATE_MODE = 0o600;

export interface SetupRequest extends Target {
  hosts: readonly Host[];
  remove?: boolean;
  /** Without these two, each host keeps what it has. */
  blockEdits?: boolean;
  allowTools?: boolean;
  /** Entries that run the program from PATH go on doing so, even if this machine lacks it: a team may share them. */
  update?: boolean;
}

/** Undefined text is a file that does not exist. */
export interface FileChange {
  file: string;
  path: string;
  /** Every part that lies in the file. */
  parts: Part[];
  /** Of the parts that change. */
  kinds: Part['kind'][];
  before?: string;
  after?: string;
}

export interface LeftAlone {
  file: string;
  /** A phrase that follows the file's name. */
  cause: string;
}

export interface Plan extends SetupRequest {
  machine: Machine;
  scope: Scope;
  changes: FileChange[];
  leftAlone: LeftAlone[];
  /** The files that are not to be committed. */
  local: string[];
  /** The launcher, if it is to be written. */
  launcher?: Launcher;
}

/** Whether a bare `decision-panel` will run. npx and npm scripts put it on PATH only for a moment. */
function isOnPath(machine: Machine, besides?: string): boolean {
  const path = machine.path.filter((folder) => !folder.includes('node_modules') && folder !== besides);
  return findProgram({ ...machine, path }, PROGRAM) !== undefined;
}

function isInstalled(machine: Machine): boolean {
  // On Windows the entries need cmd and PowerShell, so they could not be shared anyway.
  return !machine.windows && isOnPath(machine, dirname(launcherPath(machine)));
}

function causeOf(error: unknown): string {
  if (error instanceof CodedError) return error.message;
  return ['EACCES', 'EPERM', 'EROFS'].includes(errnoOf(error))
    ? `is read-only, or closed to you (${errnoOf(error)})`
    : `cannot be used: ${messageOf(error)}`;
}

function edited(text: string | undefined, part: Part, remove: boolean): string | undefined {
  if (!remove && text !== undefined) part.check?.(text);
  const mark = text?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const body = text?.slice(mark.length);
  const result = !remove ? part.add(body) : body && part.remove(body);
  return result === undefined ? undefined : mark + result;
}

function editedBy(parts: Part[], text: string | undefined, remove: boolean): string | undefined {
  return parts.reduce((result, part) => edited(result, part, remove), text);
}

type Edit = Pick<Plan, 'machine' | 'scope' | 'remove'>;

/** Reads the file, and works out what its parts make of it. */
function changeOf({ machine, scope, remove = false }: Edit, file: string, parts: Part[]): FileChange {
  const path = scope.realPathOf(file);
  const before = readText(path);
  const kinds = new Set<Part['kind']>();
  let after = before;
  for (const part of parts) {
    const next = edited(after, part, remove);
    if (next !== after) kinds.add(part.kind);
    after = next;
  }
  if (remove && after !== before) after = restored(machine, path, after);
  // A link must not be left with nothing to lead to.
  if (parts.some((part) => isLink(scope.pathOf(part.file)))) after ??= file.endsWith('.json') ? '{}\n' : '';
  return { file, path, parts, kinds: [...kinds], before, after };
}

function placeOf(scope: Scope, { file }: Part): string {
  return unlessItFails(() => scope.realPathOf(file)) ?? file;
}

/** Several parts may lie in one file, by name or through a link. A file that fails one of them gets none. */
function changesOf(edit: Edit, parts: Part[]): Pick<Plan, 'changes' | 'leftAlone'> {
  const files = groupBy(parts, (part) => placeOf(edit.scope, part));
  const changes: FileChange[] = [];
  const leftAlone: LeftAlone[] = [];
  for (const group of files.values()) {
    const [{ file }] = group;
    try {
      const change = changeOf(edit, file, group);
      if (change.after === change.before) continue;
      if (change.before !== undefined) requireWritable(change.path);
      changes.push(change);
    } catch (error) {
      leftAlone.push({ file, cause: causeOf(error) });
    }
  }
  return { changes, leftAlone };
}

export function planSetup(request: SetupRequest, machine: Machine): Plan {
  const { hosts, remove, blockEdits, allowTools, update } = request;
  const scope = scopeOf(request, machine);
  const base = { ...request, machine, scope };
  // Nobody shares the user's own files, and an agent that starts from the desktop may have another PATH.
  const isShared = (host: Host): boolean => {
    if (scope.level !== 'project') return false;
    const { connected, usesLauncher } = connectionOf(scope, host);
    if (update) return !usesLauncher;
    // Entries that a team shares stay so wherever they run, also by the launcher's folder on PATH.
    return isInstalled(machine) || (connected && !usesLauncher && !machine.windows && isOnPath(machine));
  };
  const partsOf = (host: Host): Part[] => {
    const placed = scope.place(host);
    const shared = isShared(host);
    const launch = launchOf(shared ? PROGRAM : launcherPath(machine), machine.windows && !shared, scope.level);
    return [
      serverPart(placed, launch, allowTools),
      ...hookParts(placed, launch, blockEdits ?? connectionOf(scope, host).blocksEdits, allowTools),
      ...skillParts(placed, machine.packageRoot),
    ];
  };

  if (remove) {
    const leaving = hosts.map(({ id }) => id);
    const connected = HOSTS.filter((host) => connectionOf(scope, host).connected);
    const staying = connected.filter(({ id }) => !leaving.includes(id));
    const needed = new Set(staying.flatMap(partsOf).map((part) => placeOf(scope, part)));
    const parts = hosts.flatMap(partsOf).filter((part) => !needed.has(placeOf(scope, part)));
    // The others' leftovers go too, but nobody should read that an agent they never connected is disconnected.
    const named = hosts.filter((host) => connected.some(({ id }) => id === host.id));
    return { ...base, ...changesOf(base, parts), hosts: named.length > 0 ? named : hosts, local: [] };
  }

  const { changes, leftAlone } = changesOf(base, hosts.flatMap(partsOf));
  const launcher = hosts.every(isShared) ? undefined : new Launcher(machine);
  const localFiles = (host: Host): string[] => {
    const placed = scope.place(host);
    return isShared(host) ? textsOf(placed.hooks.personalFile) : [placed.mcp.file, ...hookFiles(placed)];
  };
  const local = new Set(scope.level === 'project' ? hosts.flatMap(localFiles) : []);
  for (const { file } of leftAlone) local.delete(file);
  return { ...base, changes, leftAlone, local: [...local], launcher: launcher?.isCurrent ? undefined : launcher };
}

export function changesNothing({ changes, launcher }: Plan): boolean {
  return changes.length === 0 && !launcher;
}

async function applyChange(plan: Plan, shown: FileChange): Promise<void> {
  const { machine, scope, remove } = plan;
  // A running agent keeps rewriting the user's files, so there the same entries go into what they hold by now.
  if (
    scope.realPathOf(shown.file) !== shown.path ||
    (scope.level === 'project' && readText(shown.path) !== shown.before)
  )
    throw invalid('has changed since the preview. Run setup again');
  const { file, path, parts, before, after } = changeOf(plan, shown.file, shown.parts);
  if (after === before) return;
  if (after === undefined) removeFile(scope.pathOf(file), scope.tops);
  else await replaceFile(path, after, before === undefined && scope.level === 'user' ? PRIVATE_MODE : undefined);
  if (remove) return forgetOriginal(machine, path);
  const stripped = editedBy(parts, before, true);
  const original = stripped === before ? before : restored(machine, path, stripped);
  await noteOriginal(machine, path, original, editedBy(parts, after, true));
}

/** Returns the files that could not be changed as shown. */
export async function applyPlan(plan: Plan): Promise<LeftAlone[]> {
  const { changes, launcher, machine, scope } = plan;
  try {
    // First, so that no entry ever names a launcher that is not there.
    await launcher?.install();
  } catch (error) {
    const others = changes.map(({ file }) => ({ file, cause: 'needs the launcher' }));
    return [{ file: scope.nameOf(launcherPath(machine)), cause: causeOf(error) }, ...others];
  }
  const failed: LeftAlone[] = [];
  for (const change of changes)
    await applyChange(plan, change).catch((error: unknown) =>
      failed.push({ file: change.file, cause: causeOf(error) }),
    );
  return failed;
}
