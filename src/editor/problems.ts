import * as vscode from 'vscode';
import { CLOSED_FOLDERS, OPEN_FOLDERS, type Problem } from '../core/packet';
import type { ProblemView } from '../protocol/panel';
import { DECISIONS, folderOf, LOCAL } from '../store/layout';
import { scanFolders } from '../store/packets';
import { allProblems } from '../store/problems';
import { unreadable } from '../util/errors';
import { statOf } from '../util/fs';
import { MERGE_CONFLICT } from '../util/json';
import { oneLine } from '../util/text';
import { currentHistory } from './history/histories';
import { gitSeesConflict } from './mergeConflicts';
import type { Project, Projects } from './projects';

/** Long enough for a file caught half-written to be finished, and for a question to be shown first. */
const DELAY_MS = 700;
const SHOWN_AT_MOST = 50;

interface Found extends Problem {
  project: Project;
}

/** The closed packets come from the history, which reads each once and in slices. */
async function problemsIn(project: Project): Promise<Problem[]> {
  const { store } = project;
  try {
    const history = CLOSED_FOLDERS.some((folder) => statOf(store.path(folder)))
      ? await currentHistory(project)
      : undefined;
    return await store.read((files) => allProblems(files, history));
  } catch (error) {
    return [{ file: '', cause: unreadable(error) }];
  }
}

/** Of another checkout, only the questions that would be missing from the panel. */
function unreadableQuestions({ store }: Project): Problem[] {
  try {
    const { packets, problems } = scanFolders(store.peek(), OPEN_FOLDERS);
    return problems.filter(({ file }) => !packets.some((packet) => packet.file === file));
  } catch (error) {
    return [{ file: '', cause: unreadable(error) }];
  }
}

/** The files that are broken or unclear, for the panel and the Problems view. */
export class Problems implements vscode.Disposable {
  private readonly diagnostics: vscode.DiagnosticCollection = vscode.languages.createDiagnosticCollection('decisions');
  private readonly changed: vscode.EventEmitter<void> = new vscode.EventEmitter();
  private readonly subscriptions: vscode.Disposable;
  private found: Found[] = [];
  private timer: NodeJS.Timeout | undefined;
  private scanning: Promise<void>;

  readonly onDidChange: vscode.Event<void> = this.changed.event;

  constructor(
    private readonly projects: Projects,
    notBefore: Promise<void>,
  ) {
    this.scanning = notBefore;
    this.subscriptions = vscode.Disposable.from(
      projects.onDidChangeSet(() => this.schedule()),
      projects.onDidChangeInReach(({ files, folders, scope }) => {
        if (scope !== 'shared' && [...folders, ...[...files].map(folderOf)].some((folder) => !folder.startsWith(LOCAL)))
          this.schedule();
      }),
    );
    this.schedule();
  }

  views(): ProblemView[] {
    const { all } = this.projects;
    return this.found.slice(0, SHOWN_AT_MOST).map(({ project, file, cause }) => ({
      key: project.store.path(file),
      file: oneLine(`${all.length > 1 || !all.includes(project) ? `${project.name}: ` : ''}${file || DECISIONS}`),
      cause: oneLine(cause, 400),
      conflict: cause === MERGE_CONFLICT,
    }));
  }

  async open(key: string): Promise<void> {
    const problem = this.found.find(({ project, file }) => project.store.path(file) === key);
    if (!problem) return;
    const uri = vscode.Uri.file(key);
    // Opening a symbolic link would follow it.
    if (!statOf(key)?.isFile()) return void (await vscode.commands.executeCommand('revealInExplorer', uri));
    const canMerge = problem.cause === MERGE_CONFLICT && (await gitSeesConflict(uri));
    await vscode.commands.executeCommand(canMerge ? 'git.openMergeEditor' : 'vscode.open', uri);
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.scanning = this.scanning.then(() => this.scan());
    }, DELAY_MS);
  }

  private async scan(): Promise<void> {
    this.timer = undefined;
    const found: Found[] = [];
    const { all, inReach } = this.projects;
    for (const project of inReach.filter((each) => all.includes(each)))
      for (const problem of await problemsIn(project)) found.push({ ...problem, project });
    for (const project of inReach.filter((each) => !all.includes(each)))
      for (const problem of unreadableQuestions(project)) {
        // A committed file is broken in every checkout.
        const isKnown = found.some(({ file, cause }) => file === problem.file && cause === problem.cause);
        if (!isKnown) found.push({ ...problem, project });
      }
    const signature = (problems: Found[]): string =>
      JSON.stringify(problems.map(({ project, file, cause }) => [project.root, file, cause]));
    if (signature(found) === signature(this.found)) return;
    this.found = found;
    this.diagnostics.clear();
    this.diagnostics.set(
      found
        .filter(({ project }) => all.includes(project))
        .map(({ project, file, cause }) => [vscode.Uri.file(project.store.path(file)), [diagnosticOf(cause)]]),
    );
    this.changed.fire();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
    this.diagnostics.dispose();
    this.changed.dispose();
  }
}

function diagnosticOf(cause: string): vscode.Diagnostic {
  const line = Number(/ at line (\d+)$/.exec(cause)?.[1] ?? 1) - 1;
  return Object.assign(new vscode.Diagnostic(new vscode.Range(line, 0, line, 1), oneLine(`This file ${cause}.`)), {
    source: 'Decision Panel',
  });
}
