// What can be done with one decision, from the tree, the page or a packet's file.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { DecisionError } from '../../core/errors';
import { requirePacketId } from '../../core/ids';
import type { Packet } from '../../core/packet';
import { decidedAround } from '../../review/histories';
import { decisionAsMarkdown } from '../../review/markdownExport';
import { idOfKey } from '../../store/closed/keys';
import type { Decided } from '../../store/closed/decided';
import { findHome } from '../../store/homes';
import { findPacket, requirePacket } from '../../store/packets';
import { invalid } from '../../util/errors';
import { isObject } from '../../util/json';
import { requireTrust } from '../commands';
import type { Project, Projects } from '../projects';
import type { Services } from '../services';
import { ONLY_KEPT } from './decisionView';
import { currentHistory } from './histories';
import { refOfFile } from './packetFiles';

export interface Target {
  /** The checkout that has it, or that it belongs in. */
  project: Project;
  packet: Packet;
  /** Absent for an open question. */
  decided?: Decided;
}

/** A closed decision of a project's repository. `branch` tells apart those that share a number. */
export async function closedTarget(
  projects: Projects,
  asker: Project,
  id: string,
  branch?: unknown,
): Promise<Required<Target> | undefined> {
  const decided = await decidedAround(asker.store).refresh();
  const namesakes = typeof branch === 'string' ? decided.withId(id) : [];
  const packet = namesakes.find((each) => decided.branchOf(each) === branch) ?? decided.find(id, asker.store);
  if (!packet) return undefined;
  const store = decided.storeOf(packet);
  // A worktree that was only just made can be read before the window has taken it up.
  const project = projects.at(store.root) ?? { name: basename(store.root), root: store.root, store };
  return { project, packet, decided };
}

/** The decision that a command's argument names: `{root, id}`, a tree row or a packet's file. */
export async function targetOf(projects: Projects, argument: unknown): Promise<Target> {
  const given = argument instanceof vscode.Uri ? refOfFile(projects, argument) : argument;
  if (!isObject(given) || typeof given.id !== 'string')
    throw invalid("Open a decision, or a decision's file in this workspace, first.");
  const key = requirePacketId(given.id, 'id');
  const id = idOfKey(key);
  const isQualified = key !== id || given.branch !== undefined;
  const candidates = typeof given.root === 'string' ? [projects.at(given.root) ?? []].flat() : projects.all;
  for (const asker of candidates) {
    const home = projects.at(findHome(asker.store, id)?.root ?? asker.root) ?? asker;
    const found = isQualified ? undefined : findPacket(home.store.peek(), id);
    // An open question does not wait for the history to be read.
    if (found && (found.value?.state ?? 'open') === 'open')
      return { project: home, packet: requirePacket(home.store.peek(), id) };
    const closed = await closedTarget(projects, found ? home : asker, key, given.branch);
    if (closed) return closed;
  }
  throw new DecisionError('not_found', `There is no decision ${id} in this workspace. It may be on another branch.`);
}

export async function copyDecision({ project, packet, decided }: Target): Promise<void> {
  await vscode.env.clipboard.writeText(`${decisionAsMarkdown(decided ?? (await currentHistory(project)), packet)}\n`);
  vscode.window.setStatusBarMessage('Copied the decision as Markdown', 4000);
}

export async function openJson({ project, packet }: Target): Promise<void> {
  if (packet.onlyKept) throw new DecisionError('not_found', ONLY_KEPT);
  await vscode.window.showTextDocument(vscode.Uri.file(project.store.path(packet.file)));
}

export async function changeDecision({ panel }: Services, { project, packet }: Target): Promise<void> {
  requireTrust();
  await panel.reveal({ project, id: idOfKey(packet.id), toChange: true });
}
