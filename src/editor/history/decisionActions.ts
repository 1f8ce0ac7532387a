// What can be done with one decision, from the tree, the page or a packet's file.
import * as vscode from 'vscode';
import { DecisionError } from '../../core/errors';
import { requirePacketId } from '../../core/ids';
import type { Packet } from '../../core/packet';
import { decisionAsMarkdown } from '../../review/markdownExport';
import { findPacket, requirePacket } from '../../store/packets';
import { invalid } from '../../util/errors';
import { isObject } from '../../util/json';
import { requireTrust } from '../commands';
import type { Project, Projects } from '../projects';
import type { Services } from '../services';
import { currentHistory } from './histories';
import { refOfFile } from './packetFiles';

export interface Target {
  project: Project;
  packet: Packet;
}

/** The decision that a command's argument names: `{root, id}`, a tree row or a packet's file. */
export function targetOf(projects: Projects, argument: unknown): Target {
  const given = argument instanceof vscode.Uri ? refOfFile(projects, argument) : argument;
  if (!isObject(given) || typeof given.id !== 'string')
    throw invalid("Open a decision, or a decision's file in this workspace, first.");
  const id = requirePacketId(given.id, 'id');
  const project =
    typeof given.root === 'string'
      ? projects.at(given.root)
      : projects.all.find(({ store }) => findPacket(store.peek(), id) !== undefined);
  if (!project || !findPacket(project.store.peek(), id))
    throw new DecisionError('not_found', `There is no decision ${id} in this workspace. It may be on another branch.`);
  return { project, packet: requirePacket(project.store.peek(), id) };
}

export async function copyDecision({ project, packet }: Target): Promise<void> {
  await vscode.env.clipboard.writeText(`${decisionAsMarkdown(await currentHistory(project), packet)}\n`);
  vscode.window.setStatusBarMessage('Copied the decision as Markdown', 4000);
}

export async function openJson({ project, packet }: Target): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(project.store.path(packet.file)));
}

export async function changeDecision({ panel }: Services, { project, packet }: Target): Promise<void> {
  requireTrust();
  await panel.reveal({ project, id: packet.id, toChange: true });
}
