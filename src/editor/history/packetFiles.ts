// A packet's JSON file in a text editor.
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { FOLDERS, OPEN_FOLDERS, type Folder } from '../../core/packet';
import { idOfFileName } from '../../core/readPacket';
import { DECISIONS } from '../../store/layout';
import type { Projects } from '../projects';

export const PACKET_FILES: vscode.DocumentSelector = {
  scheme: 'file',
  pattern: `**/${DECISIONS}/{${FOLDERS.join(',')}}/*.json`,
};

/** Names a decision in a command's argument. */
export interface DecisionRef {
  root: string;
  id: string;
}

export function refOfFile(projects: Projects, { fsPath }: vscode.Uri): DecisionRef | undefined {
  const folder = basename(dirname(fsPath));
  const id = FOLDERS.includes(folder as Folder) ? idOfFileName(basename(fsPath)) : undefined;
  const project = projects.inReach.find(({ store }) => store.path(folder) === dirname(fsPath));
  return project && id ? { root: project.root, id } : undefined;
}

export function packetLenses(projects: Projects): vscode.CodeLensProvider {
  return {
    provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
      const ref = refOfFile(projects, uri);
      if (!ref) return [];
      const isOpen = OPEN_FOLDERS.includes(basename(dirname(uri.fsPath)) as Folder);
      const title = isOpen ? 'Show this question in the panel' : 'Read this decision as a page';
      const command = { title, command: 'decisionPanel.openDecision', arguments: [ref] };
      return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)];
    },
  };
}
