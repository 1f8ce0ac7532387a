// The inbox of one terminal: what it reads, when it reads again, and the requests that it carries out.
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { ownFolder } from '../../agents/setup/machine';
import { copyAnswers } from '../../inbox/collected';
import { Inbox } from '../../inbox/inbox';
import { groupOf, isParked, openTopics, type InboxList } from '../../inbox/list';
import { Reach, type ChangeInReach } from '../../inbox/reach';
import { carryOut, listNamed } from '../../inbox/requests';
import { handOverText, JUST_ASKED_MS } from '../../inbox/sentences';
import { topicInHand } from '../../inbox/state';
import { inboxView } from '../../inbox/view';
import type { InboxView, Notice } from '../../protocol/panel';
import type { Edit, PanelRequest } from '../../protocol/panelMessages';
import { LOCAL, TASKS } from '../../store/layout';
import { Store } from '../../store/store';
import { messageOf } from '../../util/errors';
import { realPathOf } from '../../util/fs';
import { Asides, type AsidesView } from './asides';
import { changesOf } from './changes';
import { TerminalPresence } from './presence';

/** An asker that has gone leaves no file event, and the questions' ages move on. */
const TICK_MS = 5000;
const COPIED = 'Copied, if your terminal allows that. Paste it to your agent.';

export type TerminalView = InboxView & AsidesView & { project: string };

interface Outlet {
  show(view: TerminalView, handled: number): void;
  ring(): void;
  copy(text: string): void;
}

export class Session {
  readonly inbox: Inbox;
  readonly presence: TerminalPresence;
  /** What went wrong with no word on screen, to be printed once the terminal is given back. */
  readonly failures: Set<string> = new Set();
  private readonly store: Store;
  private readonly reach: Reach = new Reach((change) => this.noteChange(change));
  private readonly asides: Asides;
  private running: boolean = false;
  private handled: number = 0;
  private known: InboxList[] | undefined;
  private tick: NodeJS.Timeout | undefined;

  constructor(
    given: string,
    private readonly outlet: Outlet,
  ) {
    const root = realPathOf(given);
    // Another checkout is only looked at: git may be removing it.
    this.store = new Store(root, { mayRepair: (store) => store.root === root || store.layout().isShared });
    const logError = (message: string, error: unknown): void => {
      if (error instanceof Error) this.failures.add(`${message} ${messageOf(error)}`);
    };
    this.inbox = new Inbox({
      projects: () => this.reach.projects,
      isVisible: () => true,
      personAt: ({ store }) => ({ store, via: 'cli' }),
      handOverNote: () => Promise.resolve('nowhere'),
      onChange: () => this.publish(),
      logError,
      draftsFolder: join(ownFolder({ home: homedir() }), 'drafts'),
    });
    this.asides = new Asides(this.store, () => void this.inbox.refresh([]), logError);
    this.presence = new TerminalPresence(this.store, () => this.reach.projects);
    this.reach.update([{ name: basename(root), root, store: this.store }]);
  }

  get openCount(): number {
    return this.inbox.state.queue.flatMap(openTopics).length;
  }

  start(): Promise<void> {
    this.running = true;
    this.asides.lookForProblems();
    return this.inbox.refresh();
  }

  /** Lets the steps that are under way end first, so that no key is lost from a draft. */
  async stop(): Promise<void> {
    this.running = false;
    clearTimeout(this.tick);
    this.reach.dispose();
    await this.presence.stop();
    await this.inbox.perform(() => Promise.resolve());
    this.inbox.dispose();
  }

  send(message: (PanelRequest | Edit) & { serial: number }): void {
    const whenDone = (): void => void (this.handled = message.serial);
    if (message.type === 'edit') void this.inbox.edit(message, whenDone);
    else void this.inbox.perform(() => this.meet(message), whenDone);
  }

  /** The work that the sign-off on screen is about, as a diff, or why there is none. */
  changes(): ReturnType<typeof changesOf> {
    const { state } = this.inbox;
    return changesOf(state.inHand?.project.store ?? this.store, topicInHand(state)?.packet);
  }

  private async meet(request: PanelRequest): Promise<Notice | void> {
    const { inbox, outlet } = this;
    if (request.type === 'openFile' || request.type === 'openDecision' || request.type === 'openProblem') return;
    if (request.type === 'settleConflict') return;
    if (request.type !== 'command') return carryOut(inbox, request);
    const list = await listNamed(inbox, request.list ?? '');
    if (request.command === 'copyAnswers') {
      await copyAnswers(list.project.store, list.record.id, (text) => Promise.resolve(outlet.copy(text)));
      await inbox.readAfter('wrote');
    } else outlet.copy(handOverText(list));
    return { tone: 'done', text: COPIED, untilAgentComes: true };
  }

  private noteChange({ project, scope, folders }: ChangeInReach): void {
    if (!this.running) return;
    if (folders.has(LOCAL)) void this.presence.refresh();
    this.asides.lookForProblems();
    // A task's title shows on its sign-off, in whichever checkout that is.
    void this.inbox.refresh(scope === 'checkout' && !folders.has(TASKS) ? [project] : undefined);
  }

  private publish(): void {
    if (!this.running) return;
    const { state } = this.inbox;
    const { queue } = state;
    const view = inboxView(state, { showFolder: false, projects: this.reach.projects });
    this.outlet.show({ ...view, ...this.asides.viewFor(state), project: basename(this.store.root) }, this.handled);
    if (queue.some((list) => this.isNews(list))) this.outlet.ring();
    this.known = queue;
    clearTimeout(this.tick);
    const fresh = queue.some(({ record }) => Math.abs(Date.now() - Date.parse(record.askedAt)) < JUST_ASKED_MS);
    const again = (): void => void this.inbox.refresh(queue.map(({ project }) => project));
    if (queue.length > 0) this.tick = setTimeout(again, fresh ? JUST_ASKED_MS : TICK_MS);
  }

  /** An asker that parks one question after another rings once. */
  private isNews(list: InboxList): boolean {
    const isLike = (other: InboxList): boolean =>
      other.key === list.key || (isParked(list) && groupOf(other) === groupOf(list));
    return this.known !== undefined && !this.known.some(isLike);
  }
}
