import * as vscode from 'vscode';
import { CLOSED_FOLDERS, OPEN_FOLDERS, type Problem } from '../core/packet';
import type { ConflictView } from '../protocol/conflict';
import type { Notice, ProblemView } from '../protocol/panel';
import type { Conflict } from '../review/conflicts/conflict';
import { conflictsIn } from '../review/conflicts/read';
import { conflictedFiles } from '../review/conflicts/versions';
import { historyOf } from '../review/histories';
import { keepSettledByHand } from '../store/kept/settled';
import { DECISIONS, folderOf, liesIn, LOCAL } from '../store/layout';
import { scanFolders } from '../store/packets';
import { allProblems } from '../store/problems';
import { invalid, unreadable } from '../util/errors';
import { statOf } from '../util/fs';
import { MERGE_CONFLICT } from '../util/json';
import { oneLine } from '../util/text';
import { currentHistory } from './history/histories';
import { conflictQuestion, conflictView, gitSeesConflict, keepSide, sideLine } from './mergeConflicts';
import type { Project, Projects } from './projects';

/** Long enough for a file caught half-written to be finished, and for a question to be shown first. */
const DELAY_MS = 700;
const SHOWN_AT_MOST = 50;

interface Found extends Problem {
  project: Project;
}

interface FoundConflict {
  project: Project;
  conflict: Conflict;
  view: ConflictView;
}

/** VS Code's merge editor looks for a packet that has closed under its old path, and fails. */
function suitsMergeEditor({ file, cause }: Problem): boolean {
  return cause === MERGE_CONFLICT && !liesIn(CLOSED_FOLDERS, file);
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
  private conflicts: FoundConflict[] = [];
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
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.schedule()),
      projects.onDidChangeInReach(({ files, folders, scope }) => {
        if (scope !== 'shared' && [...folders, ...[...files].map(folderOf)].some((folder) => !folder.startsWith(LOCAL)))
          this.schedule();
      }),
    );
    this.schedule();
  }

  views(): ProblemView[] {
    const { all } = this.projects;
    const others = this.found.filter((problem) => !this.conflictAt(problem));
    return others.slice(0, SHOWN_AT_MOST).map(({ project, file, cause }) => ({
      key: project.store.path(file),
      file: oneLine(`${all.length > 1 || !all.includes(project) ? `${project.name}: ` : ''}${file || DECISIONS}`),
      cause: oneLine(cause, 400),
      conflict: suitsMergeEditor({ file, cause }),
    }));
  }

  conflictViews(): ConflictView[] {
    return this.conflicts.map(({ view }) => view);
  }

  async settle(pick: { key: string; shown: string; side: number }): Promise<Notice> {
    const found = this.conflicts.find(({ view }) => view.key === pick.key);
    if (!found) throw invalid('This conflict has been settled meanwhile, so nothing was written.');
    const isLast = this.conflicts.every((other) => other === found || other.project !== found.project);
    try {
      return await keepSide(found.project, found.conflict, pick, isLast);
    } finally {
      await (this.scanning = this.scanning.then(() => this.scan()));
    }
  }

  async open(key: string): Promise<void> {
    const problem = this.found.find(({ project, file }) => project.store.path(file) === key);
    if (!problem && !this.conflicts.some(({ view }) => view.key === key)) return;
    const uri = vscode.Uri.file(key);
    // Opening a symbolic link would follow it.
    if (!statOf(key)?.isFile()) return void (await vscode.commands.executeCommand('revealInExplorer', uri));
    const canMerge = problem && suitsMergeEditor(problem) && (await gitSeesConflict(uri));
    await vscode.commands.executeCommand(canMerge ? 'git.openMergeEditor' : 'vscode.open', uri);
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.scanning = this.scanning.then(() => this.scan());
    }, DELAY_MS);
  }

  private conflictAt({ project, file }: Found): Conflict | undefined {
    return this.conflicts.find((each) => each.project.root === project.root && file in each.conflict.files)?.conflict;
  }

  private async conflictsOf(project: Project): Promise<FoundConflict[]> {
    const { isTrusted } = vscode.workspace;
    const conflicts = await conflictsIn(historyOf(project.store), isTrusted);
    const gone = this.conflicts.flatMap(({ project: { root }, conflict }) =>
      root === project.root && !conflicts.some(({ id }) => id === conflict.id) ? conflict : [],
    );
    // Giving up a merge ends its conflicts too, but git then forgets them.
    const unmerged =
      isTrusted && gone.length > 0 ? await conflictedFiles(project.root).catch(() => undefined) : undefined;
    const settled = gone.filter(({ files }) => Object.keys(files).some((file) => unmerged?.has(file)));
    await keepSettledByHand(
      project.store,
      settled.map(({ id }) => id),
    );
    const folder = this.projects.all.length > 1 ? project.name : undefined;
    return conflicts.map((conflict) => ({ project, conflict, view: conflictView(project, conflict, folder) }));
  }

  private async scan(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const found: Found[] = [];
    const { all, inReach } = this.projects;
    const conflicts: FoundConflict[] = [];
    for (const project of inReach.filter((each) => all.includes(each))) {
      for (const problem of await problemsIn(project)) found.push({ ...problem, project });
      // Their files are then listed as unreadable.
      conflicts.push(...(await this.conflictsOf(project).catch(() => [])));
    }
    for (const project of inReach.filter((each) => !all.includes(each)))
      for (const problem of unreadableQuestions(project)) {
        // A committed file is broken in every checkout.
        const isKnown = found.some(({ file, cause }) => file === problem.file && cause === problem.cause);
        if (!isKnown) found.push({ ...problem, project });
      }
    const signature = (): string =>
      JSON.stringify([this.found.map(({ project, file, cause }) => [project.root, file, cause]), this.conflictViews()]);
    const before = signature();
    Object.assign(this, { found, conflicts });
    if (signature() === before) return;
    this.diagnostics.clear();
    this.diagnostics.set(
      found
        .filter(({ project }) => all.includes(project))
        .map((problem) => [
          vscode.Uri.file(problem.project.store.path(problem.file)),
          [diagnosticOf(problem.cause, this.conflictAt(problem))],
        ]),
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

function diagnosticOf(cause: string, conflict: Conflict | undefined): vscode.Diagnostic {
  const line = Number(/ at line (\d+)$/.exec(cause)?.[1] ?? 1) - 1;
  const sides =
    conflict &&
    ` ${conflictQuestion(conflict)} ${conflict.sides.map(sideLine).join(', or ')}. Pick one in the Decision Panel.`;
  return Object.assign(
    new vscode.Diagnostic(new vscode.Range(line, 0, line, 1), oneLine(`This file ${cause}.${sides ?? ''}`)),
    {
      source: 'Decision Panel',
    },
  );
}
