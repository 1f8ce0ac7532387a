import * as vscode from 'vscode';
import { EDITORS, LOCAL } from '../store/layout';
import { Beacon } from '../store/presence';
import type { Project, Projects } from './projects';

/** Tells agents that an editor shows each project. A browse-only window cannot answer, so it stays silent. */
export function announcePresence(projects: Projects): vscode.Disposable {
  const beacons = new Map<Project, Beacon>();
  const update = (wanted: Project[]): void => {
    for (const [project, beacon] of beacons) {
      if (wanted.includes(project)) continue;
      void beacon.stop();
      beacons.delete(project);
    }
    for (const project of wanted) {
      if (!beacons.has(project)) beacons.set(project, new Beacon(project.store, EDITORS));
      void beacons.get(project)?.refresh();
    }
  };
  const refresh = (): void => update(vscode.workspace.isTrusted ? projects.all : []);
  refresh();
  return vscode.Disposable.from(
    projects.onDidChangeSet(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    projects.onDidChangeFiles(({ project, folders }) => {
      if (folders.has(LOCAL)) void beacons.get(project)?.refresh();
    }),
    new vscode.Disposable(() => update([])),
  );
}
