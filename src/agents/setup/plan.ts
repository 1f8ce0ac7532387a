// Works out what setup would change, and then changes exactly that.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CodedError, invalid, messageOf } from '../../util/errors';
import { textsOf } from '../../util/lenient';
import { HOSTS } from '../hosts/all';
import type { Host } from '../hosts/host';
import { launchOf } from './launch';
import { Launcher } from './launcher';
import { hasProgram, launcherPath, type Machine } from './machine';
import { connectionIn, hookFiles, hookParts, serverPart, skillParts, type Connection, type Part } from './parts';
import { isLink, readText, realPathOf, removeFile, replaceFile } from './projectFiles';

const PROGRAM = 'decision-panel';
const BYTE_ORDER_MARK = '\ufeff';

export interface SetupRequest {
  root: string;
  hosts: readonly Host[];
  remove?: boolean;
  /** Without it, each host keeps what it has. */
  blockEdits?: boolean;
}

/** Undefined text is a file that does not exist. */
export interface FileChange {
  file: string;
  path: string;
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
  changes: FileChange[];
  leftAlone: LeftAlone[];
  /** The files that are not to be committed. */
  local: string[];
  /** The launcher, if it is to be written. */
  launcher?: Launcher;
}

export interface HostStatus extends Connection {
  host: Host;
  detected: boolean;
}

function connectionOf(root: string, host: Host): Connection {
  for (const file of hookFiles(host)) {
    try {
      const connection = connectionIn(readText(realPathOf(root, file))?.replace(BYTE_ORDER_MARK, ''), host);
      if (connection.connected) return connection;
    } catch {
      // The plan reports a file that cannot be read.
    }
  }
  return { connected: false, blocksEdits: false };
}

export function survey(root: string, machine: Machine): HostStatus[] {
  return HOSTS.map((host) => {
    const { programs, project, home } = host.signs;
    const connection = connectionOf(realpathSync(root), host);
    const detected =
      connection.connected ||
      programs.some((name) => hasProgram(machine, name)) ||
      project.some((name) => existsSync(join(root, name))) ||
      home.some((name) => existsSync(join(machine.home, name)));
    return { host, detected, ...connection };
  });
}

/** Whether a bare `decision-panel` will run. npx and npm scripts put it on PATH only for a moment. */
function isInstalled(machine: Machine): boolean {
  const path = machine.path.filter(
    (folder) => !folder.includes('node_modules') && folder !== dirname(launcherPath(machine)),
  );
  // On Windows the entries need cmd and PowerShell, so they could not be shared anyway.
  return !machine.windows && hasProgram({ ...machine, path }, PROGRAM);
}

function causeOf(error: unknown): string {
  return error instanceof CodedError ? error.message : `cannot be used: ${messageOf(error)}`;
}

function edited(text: string | undefined, part: Part, remove: boolean): string | undefined {
  const mark = text?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const body = text?.slice(mark.length);
  const result = !remove ? part.add(body) : body && part.remove(body);
  return result === undefined ? undefined : mark + result;
}

/** Several parts may lie in one file, by name or through a link. A file that fails one of them gets none. */
function changesOf(root: string, parts: Part[], remove: boolean): Pick<Plan, 'changes' | 'leftAlone'> {
  const changes = new Map<string, FileChange>();
  const causes = new Map<string, string>();
  for (const part of parts) {
    const { file, kind } = part;
    try {
      const path = realPathOf(root, file);
      const before = readText(path);
      const change = changes.get(path) ?? { file, path, kinds: [], before, after: before };
      // A link must not be left with nothing to lead to.
      const emptied = isLink(root, file) ? (file.endsWith('.json') ? '{}\n' : '') : undefined;
      const after = edited(change.after, part, remove) ?? emptied;
      if (after !== change.after) changes.set(path, { ...change, kinds: [...change.kinds, kind], after });
    } catch (error) {
      causes.set(file, causeOf(error));
    }
  }
  return {
    changes: [...changes.values()].filter(({ file }) => !causes.has(file)),
    leftAlone: [...causes].map(([file, cause]) => ({ file, cause })),
  };
}

export function planSetup(request: SetupRequest, machine: Machine): Plan {
  const { hosts, remove = false, blockEdits } = request;
  const root = realpathSync(request.root);
  const shared = isInstalled(machine);
  const launch = launchOf(shared ? PROGRAM : launcherPath(machine), machine.windows);
  const partsOf = (host: Host): Part[] => [
    serverPart(host, launch),
    ...hookParts(host, launch, blockEdits ?? connectionOf(root, host).blocksEdits),
    ...skillParts(host, machine.packageRoot),
  ];

  if (remove) {
    const leaving = hosts.map(({ id }) => id);
    const staying = HOSTS.filter((host) => !leaving.includes(host.id) && connectionOf(root, host).connected);
    const needed = new Set(staying.flatMap(partsOf).map(({ file }) => placeOf(root, file)));
    const parts = hosts.flatMap(partsOf).filter(({ file }) => !needed.has(placeOf(root, file)));
    return { ...request, root, ...changesOf(root, parts, true), local: [] };
  }

  const { changes, leftAlone } = changesOf(root, hosts.flatMap(partsOf), false);
  const launcher = shared ? undefined : new Launcher(machine);
  const localFiles = (host: Host): string[] =>
    shared ? textsOf(host.hooks.personalFile) : [host.mcp.file, ...hookFiles(host)];
  const local = new Set(hosts.flatMap(localFiles));
  for (const { file } of leftAlone) local.delete(file);
  return {
    ...request,
    root,
    changes,
    leftAlone,
    local: [...local],
    launcher: launcher?.isCurrent ? undefined : launcher,
  };
}

function placeOf(root: string, file: string): string {
  try {
    return realPathOf(root, file);
  } catch {
    return file;
  }
}

export function changesNothing({ changes, launcher }: Plan): boolean {
  return changes.length === 0 && !launcher;
}

/** Returns the files that could not be changed as shown. */
export async function applyPlan({ root, changes, launcher }: Plan): Promise<LeftAlone[]> {
  // First, so that no entry ever names a launcher that is not there.
  await launcher?.install();
  const failed: LeftAlone[] = [];
  for (const { file, path, before, after } of changes) {
    try {
      if (realPathOf(root, file) !== path || readText(path) !== before)
        throw invalid('has changed since the preview. Run setup again');
      if (after === undefined) removeFile(root, file);
      else await replaceFile(path, after);
    } catch (error) {
      failed.push({ file, cause: causeOf(error) });
    }
  }
  return failed;
}
