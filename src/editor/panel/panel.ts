import { join } from 'node:path';
import * as vscode from 'vscode';
import { asPacketId } from '../../core/ids';
import type { TopicState } from '../../core/list';
import type { Notice, PageMessage, PanelState, TopicView } from '../../protocol/panel';
import { findPacket } from '../../store/packets';
import { CodedError, messageOf } from '../../util/errors';
import { oneLine } from '../../util/text';
import { precedentsFor } from '../history/precedents';
import type { Problems } from '../problems';
import type { Project } from '../projects';
import type { PanelControl, Services, TopicInHand } from '../services';
import { Attention } from './attention';
import { Drafts } from './drafts';
import { listView, type Extras } from './listView';
import { Pages, type Page } from './pages';
import { keyOf, openTopics, splitKey, type Entry } from './queue';
import { Requests } from './requests';
import { Sample } from './sample';
import { Session } from './session';
import { JUST_ASKED_MS, nameOf, queueDetail } from './wording';

/** While anything is open, ages and askers that have gone are brought up to date this often. */
const TICK_MS = 5000;
/** The window draws the question first, and its badge and status bar item after. */
const ATTENTION_DELAY_MS = 50;
/** Precedents are looked up only once the question is on screen, and not for topics that the user runs past. */
const PRECEDENT_DELAY_MS = 150;

/** The topic that a packet belongs to, even if a later packet now stands for it. */
function topicNamed({ project, topics }: Entry, id: string): TopicState | undefined {
  const packet = asPacketId(id) ? findPacket(project.store.peek(), id)?.value : undefined;
  return packet && topics.find((topic) => topic.id === (packet.collection?.topic ?? packet.id));
}

/** Joins the session to its pages, and both to the window. */
export class Panel implements PanelControl, vscode.Disposable {
  private readonly drafts: Drafts;
  private readonly session: Session;
  private readonly pages: Pages;
  private readonly sample: Sample;
  private readonly requests: Requests;
  private readonly attention: Attention;
  private readonly parts: vscode.Disposable[];
  private precedents: { for: string; found: TopicView['precedents'] } = { for: '', found: [] };
  private attentionDue: NodeJS.Timeout | undefined;
  private render: Extras['render'] | undefined;
  private tick: NodeJS.Timeout | undefined;

  constructor(
    private readonly services: Omit<Services, 'panel'>,
    private readonly problems: Problems,
  ) {
    const { context, log, projects } = services;
    const refresh = (): void => void this.session.refresh();
    this.drafts = new Drafts(join(context.globalStorageUri.fsPath, 'drafts'), log);
    this.sample = new Sample(refresh, log);
    this.pages = new Pages(context.extensionUri, log, {
      onMessage: (message, page) => this.receive(message, page),
      onVisibility: refresh,
      prepare: async () => {
        this.render ??= (await import('../markdown.entry')).renderMarkdown;
      },
    });
    this.session = new Session({
      projects: () => [...projects.all, ...(this.sample.project ? [this.sample.project] : [])],
      isVisible: () => this.pages.visible,
      drafts: this.drafts,
      memory: context.workspaceState,
      log,
    });
    this.requests = new Requests(this.session, this.drafts, problems, this.sample);
    this.attention = new Attention(({ project, record }) => void this.reveal({ project, id: record.id }));
    this.parts = [
      this.drafts,
      this.sample,
      this.pages,
      this.session,
      this.attention,
      this.session.onDidChange(() => this.show()),
      ...[
        projects.onDidChangeFiles,
        projects.onDidChangeSet,
        problems.onDidChange,
        vscode.workspace.onDidGrantWorkspaceTrust,
      ].map((event) => event(refresh)),
      // Events can be missed while the window is in the background.
      vscode.window.onDidChangeWindowState(refresh),
    ];
    // Other extensions are waiting for their turn to start.
    setImmediate(refresh);
  }

  async reveal(target?: { project: Project; id: string }): Promise<void> {
    const { session } = this;
    await session.refresh();
    if (target) {
      await session.inTurn(async () => {
        const entry = await session.find(keyOf(target.project.root, target.id));
        if (!entry)
          return void (session.notice = {
            tone: 'error',
            text: `${target.id} is no longer in the project, or cannot be read.`,
          });
        const topic = topicNamed(entry, target.id);
        session.take(entry, topic?.id, topic && topic.state !== 'open');
      });
    }
    await this.pages.focus();
  }

  inHand(): TopicInHand | undefined {
    const { entry, topic } = this.session;
    const packet = entry && (topic?.packet ?? openTopics(entry)[0]?.packet);
    return packet && { project: entry.project, listId: entry.record.id, packet };
  }

  openTab(): void {
    this.pages.openTab();
  }

  async showSample(): Promise<void> {
    await this.session.inTurn(() => this.attempt(() => this.requests.startSample()));
    await this.pages.focus();
  }

  private receive(message: PageMessage, page: Page): void {
    if (message.type === 'ready') return void this.session.refresh();
    if (message.type === 'draft') {
      this.drafts.set(splitKey(message.list).root, message.id, message.draft);
      return this.pages.push(() => this.state(), page);
    }
    void this.session.inTurn(async () => {
      await this.attempt(() => this.requests.handle(message));
      page.handled = message.serial;
    });
  }

  /** A failure leaves the draft as it is, and says why. */
  private async attempt(action: () => Promise<Notice | void>): Promise<void> {
    try {
      this.session.notice = (await action()) ?? undefined;
    } catch (error) {
      this.services.log.error(
        'A step in the panel failed:',
        error instanceof CodedError ? oneLine(error.message) : error,
      );
      await this.session.load();
      const unsaved = error instanceof CodedError && error.code === 'storage';
      this.session.notice = {
        tone: 'error',
        text: `${unsaved ? 'Not saved; your draft is kept. ' : ''}${oneLine(messageOf(error), 600)}`,
      };
    }
  }

  private show(): void {
    const { queue } = this.session;
    this.pages.push(() => this.state());
    if (queue.length === 0) this.services.startupGate.end();
    else if (this.pages.ready) this.services.startupGate.endAfterPaint();
    this.attentionDue ??= setTimeout(() => {
      this.attentionDue = undefined;
      this.attention.update(this.session.queue, this.pages.visible);
    }, ATTENTION_DELAY_MS);
    this.lookUpPrecedents();
    clearTimeout(this.tick);
    const fresh = queue.some(({ record }) => Math.abs(Date.now() - Date.parse(record.askedAt)) < JUST_ASKED_MS);
    if (queue.length > 0) this.tick = setTimeout(() => void this.session.refresh(), fresh ? JUST_ASKED_MS : TICK_MS);
  }

  private state(): PanelState {
    const { entry, cursor, topic, queue, notice } = this.session;
    const showFolder = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
    const { render } = this;
    const extras = entry &&
      render && {
        render,
        draft: topic && this.drafts.get(entry.project.root, topic.decisionId),
        precedents: this.precedents.for === topic?.decisionId ? this.precedents.found : [],
        showFolder,
        sample: entry.project === this.sample.project,
      };
    return {
      trusted: vscode.workspace.isTrusted,
      windowFocused: vscode.window.state.focused,
      list: entry && cursor && extras && listView(entry, cursor, extras),
      queue: queue
        .filter(({ key }) => key !== entry?.key)
        .map((other) => ({
          key: other.key,
          title: nameOf(other),
          detail: queueDetail(other, showFolder),
          waiting: other.waiter !== undefined,
        })),
      problems: this.problems.views(),
      notice,
    };
  }

  private lookUpPrecedents(): void {
    const { entry, topic } = this.session;
    const packet = topic?.state === 'open' ? topic.packet : undefined;
    if (
      !entry ||
      !packet ||
      !this.pages.visible ||
      this.precedents.for === packet.id ||
      entry.project === this.sample.project
    )
      return;
    const lookup: Panel['precedents'] = (this.precedents = { for: packet.id, found: [] });
    const find = async (): Promise<void> => {
      await this.services.startupGate.over;
      if (this.precedents !== lookup) return;
      lookup.found = (await precedentsFor(entry.project, packet)).map(
        ({ packet: { id, title, answer }, replaced }) => ({
          id,
          title: oneLine(title, 140),
          answer: oneLine(answer?.label ?? '', 140),
          replaced,
        }),
      );
      if (lookup.found.length > 0) await this.session.refresh();
    };
    setTimeout(
      () => void find().catch((error: unknown) => this.services.log.error('Precedents could not be found:', error)),
      PRECEDENT_DELAY_MS,
    );
  }

  dispose(): void {
    clearTimeout(this.attentionDue);
    clearTimeout(this.tick);
    for (const part of this.parts.reverse()) part.dispose();
  }
}
