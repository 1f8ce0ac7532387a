// The editor tab that shows one decision. There is one, as there is one Markdown preview.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { asPacketId } from '../../core/ids';
import type { Packet } from '../../core/packet';
import type { DecisionCommand, DecisionState } from '../../protocol/decision';
import type { Images } from '../../protocol/panel';
import { originOf, type Origin } from '../../review/commits';
import { lineageOf } from '../../review/lineage';
import { idOfKey, keyIn } from '../../store/closed/keys';
import { heldByGit } from '../../store/kept/lost';
import { describeProblem, findPacket } from '../../store/packets';
import { taskTitle } from '../../store/tasks/state';
import { messageOf } from '../../util/errors';
import { isObject } from '../../util/json';
import { abridged, stripControls } from '../../util/text';
import { plainLabel, reportFailure } from '../commands';
import { isProjectFile, openFileLink } from '../fileLinks';
import { pageHtml, pageOptions } from '../pageHtml';
import { ProjectMarkdown } from '../projectMarkdown';
import type { Project } from '../projects';
import type { Services } from '../services';
import { closedTarget, type Target } from './decisionActions';
import { decisionView, type PageFacts } from './decisionView';
import { UNTRUSTED, type GitActivity } from './gitAccess';
import type { DecisionRef } from './packetFiles';
import { setRuleAt } from './rules';
import { localTime, mayChange } from './treeItems';

const COMMANDS: DecisionCommand[] = ['changeDecision', 'copyDecision', 'openDecisionJson', 'stageDecision'];

const HELD_BY_GIT = 'Git has it in its index, in a stash or on a branch, so it cannot be staged from here.';

function absenceOf(project: Project | undefined, id: string): string {
  if (!project) return 'Its project is no longer open in this window.';
  const found = findPacket(project.store.peek(), idOfKey(id));
  if (found?.value) return 'It is an open question on this branch.';
  return found?.problems.map(describeProblem).join(' ') ?? 'It is not in the project now. It may be on another branch.';
}

export class DecisionPage {
  shown: DecisionRef | undefined;
  private panel: vscode.WebviewPanel | undefined;
  /** What git last said of the decision shown, which stays up while git is asked again. */
  private origin: PageFacts['origin'];
  private draws: number = 0;

  constructor(
    private readonly services: Services,
    private readonly git: GitActivity,
  ) {}

  /** The decision shown, if its tab is the one in front. */
  get active(): DecisionRef | undefined {
    return this.panel?.active ? this.shown : undefined;
  }

  show(ref: DecisionRef, preserveFocus: boolean): void {
    if (ref.id !== this.shown?.id || ref.root !== this.shown.root) this.origin = undefined;
    this.shown = ref;
    if (this.panel) {
      this.panel.reveal(undefined, preserveFocus);
    } else {
      const place = { viewColumn: vscode.ViewColumn.Active, preserveFocus };
      this.attach(
        vscode.window.createWebviewPanel('decisionPanel.decision', 'Decision', place, { enableFindWidget: true }),
      );
    }
    this.redraw();
  }

  /** Takes over the tab that the editor kept through a reload. */
  restore(panel: vscode.WebviewPanel, state: unknown): void {
    const id = isObject(state) ? asPacketId(state.id) : undefined;
    if (this.panel || !id || !isObject(state) || typeof state.root !== 'string') return void panel.dispose();
    this.shown = { root: state.root, id };
    this.attach(panel);
  }

  redraw(): void {
    this.draw().catch((error: unknown) => reportFailure(this.services.log, 'Showing a decision', error));
  }

  private attach(panel: vscode.WebviewPanel): void {
    const { extensionUri } = this.services.context;
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    panel.webview.options = pageOptions(extensionUri);
    panel.webview.html = pageHtml(panel.webview, extensionUri, 'decision', 'Decision', '<main></main>');
    const messages = panel.webview.onDidReceiveMessage((message: unknown) =>
      this.receive(message).catch((error: unknown) => reportFailure(this.services.log, 'The decision page', error)),
    );
    panel.onDidDispose(() => {
      messages.dispose();
      this.panel = this.shown = this.origin = undefined;
    });
  }

  /** The page says "ready" each time it loads, and otherwise reports a click. */
  private async receive(message: unknown): Promise<void> {
    if (!isObject(message) || !this.shown) return;
    const { type, link, id } = message;
    if (type === 'ready') return this.draw();
    const { root } = this.shown;
    const target = await this.find(this.shown);
    if (!target) return;
    const { project, decided } = target;
    const command = COMMANDS.find((name) => name === message.command);
    if (type === 'openFile' && typeof link === 'string') await openFileLink(project, link);
    else if (type === 'openDecision' && typeof id === 'string')
      await vscode.commands.executeCommand('decisionPanel.openDecision', {
        root,
        id: keyIn(decided.history.store, id),
      });
    else if (type === 'setRule') {
      const standing = await setRuleAt(target, message.standing === true);
      this.show({ root, id: keyIn(project.store, standing.id) }, false);
    } else if (type === 'command' && command)
      await vscode.commands.executeCommand(`decisionPanel.${command}`, this.shown);
  }

  private async find({ root, id }: DecisionRef): Promise<Required<Target> | undefined> {
    const { projects } = this.services;
    const project = projects.at(root);
    return project && closedTarget(projects, project, id);
  }

  private async draw(): Promise<void> {
    const { shown, panel } = this;
    if (!shown || !panel) return;
    const turn = ++this.draws;
    const isCurrent = (): boolean => turn === this.draws && panel === this.panel;
    const post = (title: string, view: DecisionState['view'], images: Images = {}): void => {
      panel.title = plainLabel(abridged(title, 40));
      void panel.webview.postMessage({ type: 'state', ref: shown, view, images } satisfies DecisionState);
    };
    const { renderMarkdown } = await import('../markdown.entry');
    const found = await this.find(shown);
    if (!isCurrent()) return;
    if (!found)
      return post(idOfKey(shown.id), {
        cause: stripControls(absenceOf(this.services.projects.at(shown.root), shown.id)),
      });

    const { project, packet, decided } = found;
    const around: PageFacts = {
      lineage: lineageOf(decided, packet),
      branchOf: (each) => decided.branchOf(each),
      checkout:
        project.root === decided.history.store.root ? undefined : basename(project.store.checkout?.top ?? project.root),
      taskTitle: packet.task && taskTitle(project.store.peek(), packet.task),
      mayChange: vscode.workspace.isTrusted && mayChange(decided, packet),
      isFile: (path) => isProjectFile(project, path),
      localTime,
      markdown: new ProjectMarkdown(renderMarkdown, project),
    };
    post(packet.title, decisionView(packet, { ...around, origin: this.origin }), around.markdown.images);
    const origin = await this.askGit(project, packet);
    if (isCurrent())
      post(packet.title, decisionView(packet, { ...around, origin: (this.origin = origin) }), around.markdown.images);
  }

  private async askGit(project: Project, packet: Packet): Promise<Origin | string> {
    if (!vscode.workspace.isTrusted) return UNTRUSTED;
    this.git.follow(project);
    if (packet.onlyKept)
      return (await heldByGit(project.store, [packet])).size > 0 ? HELD_BY_GIT : { state: 'uncommitted' };
    return originOf(project.root, packet).catch(messageOf);
  }
}
