import { join } from 'node:path';
import * as vscode from 'vscode';
import { Inbox, type TopicInHand } from '../../inbox/inbox';
import { needsUser, openTopics, type InboxList } from '../../inbox/list';
import { Sample } from '../../inbox/sample';
import { JUST_ASKED_MS } from '../../inbox/sentences';
import { summarised, topicInHand, type Cursor } from '../../inbox/state';
import { inboxView } from '../../inbox/view';
import type { Images, PanelState } from '../../protocol/panel';
import type { PageMessage, PanelRequest } from '../../protocol/panelMessages';
import { TASKS } from '../../store/layout';
import { Alerts } from '../away/alerts';
import { handOverDiscussion } from '../chat/handOver';
import { isAskedByOwnChat } from '../chat/session';
import { personAt } from '../commands';
import type { Presence } from '../presence';
import type { Problems } from '../problems';
import type { Project } from '../projects';
import type { PanelControl, Services } from '../services';
import { Attention } from './attention';
import { Pages } from './pages';
import { PrecedentLookup } from './precedents';
import { StagedWatch } from './staged';
import { TopicDrawing } from './topicDrawing';

const CURSOR = 'cursor';
const SAMPLE = 'sample';
/** An asker that has gone leaves no file event, so while any waits the queue is read again this often. */
const WAITER_TICK_MS = 5000;
/** Otherwise only the questions' ages move on. */
const AGE_TICK_MS = 30_000;
/** The window draws the question first, and its badge and status bar item after. */
const ATTENTION_DELAY_MS = 50;

/** Draws the inbox on the panel's pages, and tells it what happens in the window. */
export class Panel implements PanelControl, vscode.Disposable {
  private readonly inbox: Inbox;
  private readonly pages: Pages;
  private readonly sample: Sample;
  private readonly attention: Attention;
  private readonly alerts: Alerts;
  private readonly precedents: PrecedentLookup;
  private readonly parts: vscode.Disposable;
  /** The keys of the lists that this window's chats are asking. */
  private fromChat: Set<string> = new Set();
  private attentionDue: NodeJS.Timeout | undefined;
  private readonly staged: StagedWatch;
  private drawing: TopicDrawing | undefined;
  private tick: NodeJS.Timeout | undefined;

  constructor(
    private readonly services: Omit<Services, 'panel'>,
    private readonly problems: Problems,
    private readonly presence: Presence,
  ) {
    const { context, log, projects } = services;
    const refresh = (): void => void this.inbox.refresh();
    const redraw = (): void => void this.inbox.refresh([]);
    const logError = (message: string, error: unknown): void => log.error(message, error);
    this.sample = new Sample(() => import('../later'), refresh, logError);
    this.sample.resume(context.workspaceState.get(SAMPLE, ''));
    this.precedents = new PrecedentLookup(services, redraw);
    this.staged = new StagedWatch(redraw);
    this.pages = new Pages(context.extensionUri, log, {
      onMessage: (message, whenDone) => this.receive(message, whenDone),
      onRefused: (error, whenDone) =>
        void this.inbox.perform(() => {
          throw error;
        }, whenDone),
      onVisibility: refresh,
      prepare: async () => {
        const { renderMarkdown } = await import('../markdown.entry');
        this.drawing ??= new TopicDrawing(renderMarkdown);
      },
    });
    this.inbox = new Inbox(
      {
        projects: () => [...projects.inReach, ...(this.sample.project ? [this.sample.project] : [])],
        isVisible: () => this.pages.visible,
        personAt,
        handOverNote: (topic, note) => handOverDiscussion(projects, topic, note),
        onChange: () => this.draw(),
        logError,
        draftsFolder: join(context.globalStorageUri.fsPath, 'drafts'),
      },
      context.workspaceState.get<Cursor>(CURSOR),
    );
    this.attention = new Attention(
      projects,
      presence,
      ({ project, record }) => void this.reveal({ project, id: record.id }),
    );
    this.alerts = new Alerts(services, presence);
    this.parts = vscode.Disposable.from(
      projects.onDidChangeInReach(
        // A task's title shows on its sign-off, in whichever checkout that is.
        ({ project, scope, folders }) =>
          void this.inbox.refresh(scope === 'checkout' && !folders.has(TASKS) ? [project] : undefined),
      ),
      projects.onDidChangeSet(refresh),
      problems.onDidChange(redraw),
      vscode.workspace.onDidGrantWorkspaceTrust(refresh),
      // Events can be missed while the window is in the background.
      presence.activity.onDidChange(refresh),
      this.attention,
      this.alerts,
      this.pages,
      this.sample,
      this.staged,
      this.inbox,
    );
    // Other extensions are waiting for their turn to start.
    setImmediate(refresh);
  }

  async reveal(target?: { project: Project; id: string; toChange?: boolean }): Promise<void> {
    const { projects } = this.services;
    await (target
      ? this.inbox.show(projects.asShown(target.project), target.id, target.toChange)
      : this.inbox.refresh());
    // An arrival leaves a summary alone, but whoever asks for the panel wants what is open.
    const { inHand, cursor, queue } = this.inbox.state;
    if (!target && inHand && !needsUser(inHand) && cursor?.topic === undefined && queue.length > 0)
      await this.perform({ type: 'next' });
    await this.pages.focus();
    this.alerts.noteSeen(this.inbox.state.inHand);
  }

  async bringIntoView(project: Project, id: string): Promise<void> {
    // Keys may be on their way to the question that a panel in view shows.
    if (this.pages.visible && topicInHand(this.inbox.state)) return;
    await this.inbox.show(this.services.projects.asShown(project), id);
    await this.pages.showWithoutFocus();
  }

  inHand(): TopicInHand | undefined {
    const { state } = this.inbox;
    const list = state.inHand;
    const packet = list && (topicInHand(state)?.packet ?? openTopics(list)[0]?.packet);
    return packet && { project: list.project, listId: list.record.id, packet };
  }

  openTab(): void {
    this.pages.openTab();
  }

  async showSample(): Promise<void> {
    await this.perform({ type: 'command', command: 'sample' });
    await this.pages.focus();
  }

  private perform(request: PanelRequest, whenDone?: () => void): Promise<void> {
    const { inbox, sample, problems, staged } = this;
    return inbox.perform(
      async () => (await import('../later')).handleRequest({ inbox, sample, problems, staged }, request),
      whenDone,
    );
  }

  private receive(message: PageMessage, whenDone: () => void): void {
    if (message.type === 'ready') return void this.inbox.refresh();
    this.presence.activity.noteUse();
    this.alerts.noteSeen(this.inbox.state.inHand);
    void (message.type === 'edit' ? this.inbox.edit(message, whenDone) : this.perform(message, whenDone));
  }

  private draw(): void {
    const { startupGate, context } = this.services;
    const { queue, inHand, cursor } = this.inbox.state;
    const onSummary = this.pages.visible && cursor?.topic === undefined && inHand?.project !== this.sample.project;
    const staged = this.staged.follow(onSummary ? summarised(this.inbox.state) : []);
    this.pages.push(() => this.pageContent(staged));
    for (const [key, value] of Object.entries({ [CURSOR]: cursor, [SAMPLE]: this.sample.project?.root }))
      if (JSON.stringify(value) !== JSON.stringify(context.workspaceState.get(key)))
        void context.workspaceState.update(key, value);
    if (queue.length === 0) startupGate.end();
    else if (this.pages.ready) startupGate.endAfterPaint();
    this.attentionDue ??= setTimeout(() => {
      this.attentionDue = undefined;
      this.callAttention(this.inbox.state.queue);
    }, ATTENTION_DELAY_MS);
    const packet = topicInHand(this.inbox.state)?.packet;
    if (inHand && packet?.state === 'open' && this.pages.visible && inHand.project !== this.sample.project)
      this.precedents.start(inHand.project, packet);
    clearTimeout(this.tick);
    const fresh = queue.some(({ record }) => Math.abs(Date.now() - Date.parse(record.askedAt)) < JUST_ASKED_MS);
    const asking = queue.map(({ project }) => project);
    const tickMs = queue.some(({ waiter }) => waiter) ? WAITER_TICK_MS : AGE_TICK_MS;
    if (queue.length > 0) this.tick = setTimeout(() => void this.inbox.refresh(asking), fresh ? JUST_ASKED_MS : tickMs);
  }

  private callAttention(queue: InboxList[]): void {
    this.attention.update(queue, this.pages.visible);
    this.alerts.update(queue.filter(({ project }) => project !== this.sample.project));
    const fromChat = queue.filter(isAskedByOwnChat);
    const arrival = fromChat.find(({ key }) => !this.fromChat.has(key));
    this.fromChat = new Set(fromChat.map(({ key }) => key));
    if (arrival && !this.pages.visible) void this.bringIntoView(arrival.project, arrival.record.id);
  }

  private pageContent(staged: boolean): { state: PanelState; images: Images } {
    const { state } = this.inbox;
    const showFolder = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
    const { list, ...view } = inboxView(state, {
      showFolder,
      sample: this.sample.project,
      projects: this.services.projects.inReach,
    });
    const drawn = list?.topic && state.inHand && this.drawing?.of(state.inHand.project, list.topic);
    const topic = drawn && { ...drawn.topic, precedents: this.precedents.foundFor(drawn.topic.decisionId) };
    return {
      state: {
        ...view,
        list: list && { ...list, topic },
        readOnly: !vscode.workspace.isTrusted,
        windowFocused: vscode.window.state.focused,
        problems: this.problems.views(),
        conflicts: this.problems.conflictViews(),
        staged,
      },
      images: drawn?.images ?? {},
    };
  }

  dispose(): void {
    clearTimeout(this.attentionDue);
    clearTimeout(this.tick);
    this.parts.dispose();
  }
}
