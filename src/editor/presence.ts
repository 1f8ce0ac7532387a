import * as vscode from 'vscode';
import { EDITORS, LOCAL } from '../store/layout';
import { PresenceFile } from '../store/presence';
import type { Project, Projects } from './projects';

/** Tells agents that an editor shows each project. A browse-only window cannot answer, so it stays silent. */
export function announcePresence(projects: Projects): vscode.Disposable {
  const presences = new Map<Project, PresenceFile>();
  const update = (wanted: Project[]): void => {
    for (const [project, presence] of presences) {
      if (wanted.includes(project)) continue;
      void presence.stop();
      presences.delete(project);
    }
    for (const project of wanted) {
      if (!presences.has(project)) presences.set(project, new PresenceFile(project.store, EDITORS));
      void presences.get(project)?.refresh();
    }
  };
  const refresh = (): void => update(vscode.workspace.isTrusted ? projects.all : []);
  // Other extensions are waiting for their turn to start.
  const firstRefresh = setImmediate(refresh);
  return vscode.Disposable.from(
    projects.onDidChangeSet(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    projects.onDidChangeFiles(({ project, folders }) => {
      if (folders.has(LOCAL)) void presences.get(project)?.refresh();
    }),
    new vscode.Disposable(() => {
      clearImmediate(firstRefresh);
      update([]);
    }),
  );
}
