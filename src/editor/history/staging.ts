import * as vscode from 'vscode';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Packet } from '../../core/packet';
import { historyOf } from '../../review/histories';
import { stageDecisions, type Staged } from '../../review/stage';
import { idOfKey } from '../../store/closed/keys';
import { messageOf } from '../../util/errors';
import { NO_REPOSITORY } from '../../util/git';
import { plural } from '../../util/text';
import { plainLabel, setting } from '../commands';
import type { Project, Projects } from '../projects';
import { whereAsked } from '../whereAsked';
import type { Target } from './decisionActions';
import { requireGit } from './gitAccess';

/** An answer older than this was brought by git or another tool, not given just now. */
const FRESH_MS = 60_000;

function summary(results: Staged[], where?: string): string {
  const total = (count: (staged: Staged) => number): number => results.reduce((sum, staged) => sum + count(staged), 0);
  const decisions = total(({ decisions }) => decisions.length);
  const files = total(({ files }) => files.length);
  const ignored = total(({ ignored }) => ignored);
  const conflicts = total(({ conflicts }) => conflicts);
  const left =
    (ignored > 0 ? ` Git is set to ignore ${plural(ignored, 'decision')}: see .gitignore.` : '') +
    (conflicts > 0 ? ` Git still has a merge conflict in ${plural(conflicts, 'decision')}.` : '');
  const restored = total(({ restored }) => restored);
  const back = restored > 0 ? `Restored ${plural(restored, 'decision')} that git had removed. ` : '';
  if (files === 0) return `${back}${conflicts > 0 ? 'Nothing was staged.' : 'There is nothing new to stage.'}${left}`;
  const what = decisions > 0 ? plural(decisions, 'decision') : plural(files, 'file');
  return `${back}Staged ${what}${where ? ` ${where}` : ''}.${conflicts > 0 ? '' : ' Commit when you are ready.'}${left}`;
}

export class Staging {
  private readonly inTurn: LimitFunction = pLimit(1);
  /** Each answer is staged by itself only once, so that one which the user unstages stays out. */
  private readonly handled: Set<string> = new Set();

  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly activatedAt: number,
  ) {}

  async stageAll(projects: Project[], known: Projects): Promise<void> {
    requireGit();
    const results: Staged[] = [];
    const failures: string[] = [];
    for (const project of projects) {
      try {
        results.push(await this.inTurn(() => stageDecisions(historyOf(project.store))));
      } catch (error) {
        if (projects.length === 1) throw error;
        this.log.warn('Could not stage decisions:', error);
        failures.push(`${project.name}: ${messageOf(error)}`);
      }
    }
    // The commit has to be made in that checkout, and the editor shows two equal messages as one.
    const [first, second] = projects;
    const where = first && !second ? whereAsked(known, first) : undefined;
    void vscode.window.showInformationMessage(plainLabel([summary(results, where), ...failures].join(' '), 600));
  }

  async stageOne({ project, packet }: Target, known: Projects): Promise<void> {
    requireGit();
    const isIt = ({ id }: Packet): boolean => id === idOfKey(packet.id);
    const staged = await this.inTurn(() => stageDecisions(historyOf(project.store), isIt));
    void vscode.window.showInformationMessage(plainLabel(summary([staged], whereAsked(known, project)), 600));
  }

  /** Stages what was just closed, if the user has asked for that. */
  async stageFresh(project: Project, recent: () => Promise<readonly Packet[]>): Promise<void> {
    if (!vscode.workspace.isTrusted || !setting('git.alwaysStage', false)) return;
    const since = new Date(Math.max(this.activatedAt, Date.now() - FRESH_MS)).toISOString();
    const keyOf = ({ id, closedAt }: Packet): string => `${project.root} ${id} ${closedAt}`;
    const fresh = (await recent()).filter(
      (packet) => (packet.closedAt ?? '') >= since && !this.handled.has(keyOf(packet)),
    );
    if (fresh.length === 0) return;
    const keys = new Set(fresh.map(keyOf));
    for (const key of keys) this.handled.add(key);
    try {
      await this.inTurn(() => stageDecisions(historyOf(project.store), (packet) => keys.has(keyOf(packet))));
    } catch (error) {
      const cause = messageOf(error);
      this.log.warn('Could not stage a new decision:', cause);
      // The setting also covers projects that are no repository, which is no reason to interrupt.
      if (cause !== NO_REPOSITORY)
        void vscode.window.showWarningMessage(plainLabel(`The answer is saved, but not staged. ${cause}`, 600));
    }
  }
}
