import * as vscode from 'vscode';
import type { TopicState } from '../../core/list';
import { wordingOf } from '../../core/question';
import type { Notice } from '../../protocol/panel';
import type { Files } from '../../store/files';
import { oneLine } from '../../util/text';
import type { Project } from '../projects';
import type { Drafts } from './drafts';
import {
  isComplete,
  mostUrgentFirst,
  needsUser,
  openTopics,
  readEntry,
  readQueue,
  splitKey,
  type Entry,
} from './queue';
import { describeOutcome } from './wording';

const CURSOR = 'cursor';

/** Where the user is. */
export interface Cursor {
  key: string;
  /** Absent on the summary. */
  topic?: string;
  changing?: boolean;
  /** The user pressed Continue. */
  continued?: boolean;
}

interface Surroundings {
  projects(): Project[];
  isVisible(): boolean;
  drafts: Drafts;
  memory: vscode.Memento;
  log: vscode.LogOutputChannel;
}

/** What is open in the window's projects, and which of it the user has in hand. */
export class Session implements vscode.Disposable {
  queue: Entry[] = [];
  entry: Entry | undefined;
  cursor: Cursor | undefined;
  notice: Notice | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private turn: Promise<void> = Promise.resolve();
  private refreshDue = false;
  private started = false;

  constructor(private readonly around: Surroundings) {
    this.cursor = around.memory.get<Cursor>(CURSOR);
  }

  get topic(): TopicState | undefined {
    return this.entry?.topics.find(({ id }) => id === this.cursor?.topic);
  }

  /** Runs one thing at a time and reports the change after it, so that the page never sees a half-made step. */
  inTurn(step: () => Promise<void>): Promise<void> {
    this.turn = this.turn
      .then(step)
      .catch((error: unknown) => this.around.log.error('The panel could not be updated:', error))
      .then(() => {
        if (JSON.stringify(this.cursor) !== JSON.stringify(this.around.memory.get(CURSOR)))
          void this.around.memory.update(CURSOR, this.cursor);
        this.changed.fire();
      });
    return this.turn;
  }

  /** Catches up with what others have written. */
  refresh(): Promise<void> {
    if (this.refreshDue) return this.turn;
    this.refreshDue = true;
    return this.inTurn(async () => {
      this.refreshDue = false;
      await this.catchUp();
    });
  }

  private async catchUp(): Promise<void> {
    const known = new Set(this.queue.map(({ key }) => key));
    const [before, offersBefore] = [this.topic, this.entry?.record.offers.length ?? 0];
    await this.load();
    const { entry, cursor, topic } = this;
    const arrival = this.queue.find(({ key }) => !known.has(key) && key !== cursor?.key);
    const firstLook = !this.started;
    this.started = true;

    if (cursor && !entry) this.notice = undefined;
    if (!entry || !cursor) return this.take(this.queue[0]);
    if (
      cursor.changing ||
      (topic?.state !== 'open' && before?.state !== 'open' && !firstLook && this.isWriting(entry, topic))
    )
      return;
    const interrupted = before?.state === 'open' && this.isWriting(entry, topic);
    if (
      !needsUser(entry) &&
      !interrupted &&
      (firstLook || arrival || (this.queue.length > 0 && !this.around.isVisible()))
    )
      return this.take(arrival ?? this.queue[0]);
    if (arrival && !firstLook && !this.around.isVisible() && !this.hasDraft(entry)) return this.take(this.queue[0]);
    if (cursor.topic === undefined && needsUser(entry)) return this.take(entry);
    if (entry.record.offers.length > offersBefore && !this.isWriting(entry, topic)) return this.take(entry);
    if (before?.state === 'open' && topic?.id === before.id) this.noteChange(entry, before, topic);
    else if (firstLook && topic?.state !== 'open') this.take(entry);
  }

  private noteChange(entry: Entry, before: TopicState, now: TopicState): void {
    if (now.state === 'open') {
      if (now.packet && before.packet && wordingOf(now.packet) !== wordingOf(before.packet))
        this.notice = { tone: 'info', text: 'The agent reworded this question. What you typed is kept.' };
      return;
    }
    if (now.state === 'unreadable') return;
    if (!this.isWriting(entry, now)) this.take(entry);
    this.notice = { tone: 'info', text: `${oneLine(before.packet?.title ?? '', 80)} ${describeOutcome(now)}` };
  }

  /** Someone who is writing stays with their text. */
  private isWriting({ project }: Entry, topic: TopicState | undefined): boolean {
    const draft = topic && this.around.drafts.get(project.root, topic.decisionId);
    return Boolean(draft?.text || draft?.rationale || draft?.note);
  }

  private hasDraft({ project, topics }: Entry): boolean {
    return topics.some(({ decisionId }) => this.around.drafts.get(project.root, decisionId) !== undefined);
  }

  private async read<T>(project: Project, reader: (files: Files) => T): Promise<T | undefined> {
    try {
      return await project.store.readAhead(reader);
    } catch (error) {
      this.around.log.error(`The decisions of ${project.name} could not be read:`, error);
      return undefined;
    }
  }

  async load(): Promise<void> {
    // Where a folder cannot be read for the moment, its questions stay on screen.
    const read = async (project: Project): Promise<Entry[]> =>
      (await this.read(project, (files) => readQueue(project, files))) ??
      this.queue.filter((entry) => entry.project === project);
    this.queue = (await Promise.all(this.around.projects().map(read))).flat().sort(mostUrgentFirst);
    // An answer that has only just been given cannot have been replaced yet.
    const wasOpen = this.entry !== undefined && !isComplete(this.entry);
    this.entry = this.cursor && (await this.find(this.cursor.key, !wasOpen));
  }

  async find(key: string, followChanges: boolean = true): Promise<Entry | undefined> {
    const { root, listId } = splitKey(key);
    const project = this.around.projects().find((candidate) => candidate.root === root);
    const queued = this.queue.find((entry) => entry.key === key);
    return queued ?? (project && this.read(project, (files) => readEntry(project, files, listId, followChanges)));
  }

  /** Takes a list in hand: at the given topic, else at the first that needs the user, else at its summary. */
  take(entry: Entry | undefined, topic?: string, changing?: boolean): void {
    const continued = entry?.key === this.cursor?.key ? this.cursor?.continued : undefined;
    if (entry) this.notice = undefined;
    const first = entry && (entry.record.offers.map((offer) => offer.topic)[0] ?? openTopics(entry)[0]?.id);
    this.entry = entry;
    this.cursor = entry && { key: entry.key, topic: topic ?? first, changing, continued };
  }

  /** After the user has dealt with a topic: the next open one, else the summary. A lone question gives way to the next in the queue. */
  async advance(): Promise<void> {
    const from = this.entry?.topics.findIndex(({ id }) => id === this.cursor?.topic) ?? 0;
    await this.load();
    const { entry } = this;
    if (!entry || (entry.topics.length === 1 && !needsUser(entry) && this.queue.length > 0))
      return this.take(this.queue[0]);
    this.take(entry, entry.topics.slice(from + 1).find(({ state }) => state === 'open')?.id);
  }

  /** Left and Right. A finished list has its summary after the last topic; a lone question has the queue on either side. */
  step(by: number): void {
    const { entry, queue } = this;
    if (!entry) return;
    if (entry.topics.length === 1 && queue.includes(entry)) return this.take(queue[queue.indexOf(entry) + by] ?? entry);
    const stops = [...entry.topics.map(({ id }) => id), ...(needsUser(entry) ? [] : [undefined])];
    const index = stops.indexOf(this.cursor?.topic) + by;
    if (index >= 0 && index < stops.length) this.take(entry, stops[index]);
  }

  dispose(): void {
    this.changed.dispose();
  }
}
