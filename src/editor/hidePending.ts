import * as vscode from 'vscode';
import { LOCAL } from '../store/layout';
import { unlessItFails } from '../util/fs';
import type { Project, Projects } from './projects';

/** The question is shown first. */
const DELAY_MS = 200;

/** An agent in a sandbox cannot write git's exclude file, so the window does it on seeing the agent's questions. */
export function hidePendingFromGit(projects: Projects): vscode.Disposable {
  const due = new Set<Project>();
  let timer: NodeJS.Timeout | undefined;
  const hide = (): void => {
    timer = undefined;
    for (const { store } of vscode.workspace.isTrusted ? due : []) {
      const files = store.peek();
      // Packets that only came with a clone leave the repository as it is.
      if (unlessItFails(() => files.layout.hasFolder(LOCAL) && files.names('pending').length > 0))
        store.repository?.hidePendingFromGit();
    }
    due.clear();
  };
  const look = (changed: Project[]): void => {
    for (const project of changed) due.add(project);
    timer ??= setTimeout(hide, DELAY_MS);
  };
  look(projects.inReach);
  return vscode.Disposable.from(
    projects.onDidChangeInReach(({ project }) => look([project])),
    vscode.workspace.onDidGrantWorkspaceTrust(() => look(projects.inReach)),
    new vscode.Disposable(() => clearTimeout(timer)),
  );
}
