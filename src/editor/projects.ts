import { homedir } from 'node:os';
import { basename, isAbsolute, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { CallOptions } from '../core/api';
import { DecisionError } from '../core/errors';
import type { Project } from '../inbox/list';
import { Reach, type ChangeInReach } from '../inbox/reach';
import { findProjectRoot } from '../store/projectRoot';
import { Store } from '../store/store';
import type { FileChanges } from '../store/watcher';
import { invalid } from '../util/errors';
import { contains } from '../util/paths';
import { quote } from '../util/text';

export type { ChangeInReach, Project };

export interface ProjectChange extends FileChanges {
  project: Project;
}

/** Where the editor puts a folder's new decisions: as an agent would, but never in a repository of dotfiles at home. */
function rootFor(folder: string): string {
  const root = findProjectRoot(folder);
  return contains(root, homedir()) ? folder : root;
}

/** Another checkout is only looked at: git may be removing it. */
function mayRepair(ownRoot: string, store: Store): boolean {
  return vscode.workspace.isTrusted && (store.root === resolve(ownRoot) || store.layout().isShared);
}

export function workspaceFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}

/** The window's projects: each workspace folder, and the repository that it lies in, where agents would write. */
export class Projects implements vscode.Disposable {
  private readonly open: Map<string, { project: Project; unsubscribe: () => void }> = new Map();
  private readonly setChanged: vscode.EventEmitter<void> = new vscode.EventEmitter();
  private readonly filesChanged: vscode.EventEmitter<ProjectChange> = new vscode.EventEmitter();
  private readonly changedInReach: vscode.EventEmitter<ChangeInReach> = new vscode.EventEmitter();
  private readonly reach: Reach = new Reach((change) => this.changedInReach.fire(change));
  private readonly subscription: vscode.Disposable = vscode.workspace.onDidChangeWorkspaceFolders(() => this.update());

  /** A project was added or removed. */
  readonly onDidChangeSet: vscode.Event<void> = this.setChanged.event;
  /** Something below a project's `.paqad/decisions` may have changed. */
  readonly onDidChangeFiles: vscode.Event<ProjectChange> = this.filesChanged.event;
  /** The same for any project in reach and for its repository's shared store, and when such a project comes or goes. */
  readonly onDidChangeInReach: vscode.Event<ChangeInReach> = this.changedInReach.event;

  constructor() {
    this.update();
  }

  get all(): Project[] {
    return [...this.open.values()].map(({ project }) => project);
  }

  /** The window's own projects, then their other worktrees and submodules. Each folder is there once. */
  get inReach(): Project[] {
    return this.reach.projects;
  }

  /** Any project in reach. */
  at(root: string): Project | undefined {
    return this.open.get(root)?.project ?? this.reach.at(root);
  }

  /** The one of `inReach` that stands for a project: another, where two workspace folders are the same by a link. */
  asShown(project: Project): Project {
    return this.reach.at(project.root) ?? project;
  }

  /** The project that new decisions about a file or folder go to. */
  containing(path: string): Project | undefined {
    const holders = this.all.filter(({ root }) => contains(root, path));
    const [innermost] = holders.sort((a, b) => b.root.length - a.root.length);
    return innermost && (this.open.get(rootFor(innermost.root))?.project ?? innermost);
  }

  /** The project of the named workspace folder, or of the first. */
  require(folder?: CallOptions['folder']): Project {
    const folders = workspaceFolders();
    const named =
      typeof folder === 'string'
        ? folders.find(({ name, uri }) => folder === name || folder === uri.toString())
        : undefined;
    const given = named ?? folder ?? folders[0];
    if (given === undefined)
      throw new DecisionError(
        'storage',
        'No folder is open, so there is nowhere to keep decisions. Open a folder first.',
      );
    const path: unknown = typeof given !== 'object' ? given : 'uri' in given ? given.uri.fsPath : given.fsPath;
    const project = typeof path === 'string' && isAbsolute(path) ? this.containing(path) : undefined;
    if (project) return project;
    const names = folders.map(({ name }) => quote(name)).join(', ');
    throw invalid(`folder: ${quote(String(path))} is not in this workspace. Send one of ${names}, or leave it out.`);
  }

  /** Asks the user where there are several folders. Undefined if they cancel. */
  async pick(placeHolder: string): Promise<Project | undefined> {
    if (workspaceFolders().length < 2) return this.require();
    const folder = await vscode.window.showWorkspaceFolderPick({ placeHolder });
    return folder && this.require(folder);
  }

  /** The project of the active file, else the first. */
  active(): Project {
    const file = vscode.window.activeTextEditor?.document.uri.fsPath;
    return (file && this.containing(file)) || this.require();
  }

  private update(): void {
    const wanted = new Map<string, string>();
    for (const { uri, name } of workspaceFolders()) {
      wanted.set(uri.fsPath, name);
      const root = findProjectRoot(uri.fsPath);
      if (!wanted.has(root)) wanted.set(root, basename(root));
    }
    for (const [root, { unsubscribe }] of this.open) {
      if (wanted.has(root)) continue;
      unsubscribe();
      this.open.delete(root);
    }
    for (const [root, name] of wanted) {
      if (this.open.has(root)) continue;
      const project = { name, root, store: new Store(root, { mayRepair: (store) => mayRepair(root, store) }) };
      const unsubscribe = project.store.watcher.subscribe((change) => this.filesChanged.fire({ ...change, project }));
      this.open.set(root, { project, unsubscribe });
    }
    this.reach.update(this.all);
    this.setChanged.fire();
  }

  dispose(): void {
    this.subscription.dispose();
    for (const { unsubscribe } of this.open.values()) unsubscribe();
    this.open.clear();
    this.reach.dispose();
    this.changedInReach.dispose();
    this.setChanged.dispose();
    this.filesChanged.dispose();
  }
}
