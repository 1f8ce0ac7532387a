// Feeds the rules in state.ts with what is on disk and what the user does, one step at a time.
import pLimit, { type LimitFunction } from 'p-limit';
import { asPacketId } from '../core/ids';
import type { Packet } from '../core/packet';
import { withdrawAbandoned } from '../operations/lists/abandoned';
import type { Caller } from '../operations/operation';
import type { Notice } from '../protocol/panel';
import type { Draft, Edit } from '../protocol/panelMessages';
import type { Files } from '../store/files';
import { findPacket } from '../store/packets';
import { CodedError, messageOf } from '../util/errors';
import { unlessItFails } from '../util/fs';
import { oneLine, quote } from '../util/text';
import { departureBetween, heirOf, removalNotice, strandedDrafts, wentWithWorktree, type Departure } from './departure';
import { hasText } from './draft';
import { DraftFiles } from './draftFiles';
import { inQueueOrder, isComplete, keyOf, mayBeAbandoned, splitKey, type InboxList, type Project } from './list';
import { readList, readQueue } from './queue';
import { QueueReader } from './queueReader';
import { questionIn } from './sentences';
import {
  draftOf,
  initialState,
  nextState,
  topicInHand,
  type Cursor,
  type InboxEvent,
  type InboxState,
  type Reading,
} from './state';

export interface TopicInHand {
  project: Project;
  listId: string;
  packet: Packet;
}

/** What the inbox needs of the program that draws it. */
export interface Surroundings {
  projects(): Project[];
  isVisible(): boolean;
  /** Throws where the user may not write. */
  personAt(project: Project): Caller;
  /** Gets a note from Discuss to the user's agent, when none waits for it. */
  handOverNote(topic: TopicInHand, note: string): Promise<'chat' | 'clipboard' | 'nowhere'>;
  /** Called after each whole step, so that nobody sees a half-made one. */
  onChange(): void;
  logError: (message: string, error: unknown) => void;
  draftsFolder: string;
}

/** An error names its decision by the id, for agents. The user knows it by its question. */
function withTitle(message: string, list: InboxList | undefined): string {
  const packet = list?.topics.find(({ decisionId }) => message.startsWith(`${decisionId} `))?.packet;
  return list && packet ? quote(questionIn(list, packet)) + message.slice(packet.id.length) : message;
}

export class Inbox {
  state: InboxState;
  private readonly draftFiles: DraftFiles;
  private readonly withDraftsLoaded: WeakSet<Project> = new WeakSet();
  private readonly oneAtATime: LimitFunction = pLimit(1);
  private readonly queues: QueueReader = new QueueReader((project) =>
    this.readIn(project, (files) => readQueue(project, files)),
  );
  /** Kept until the user does something else. */
  private departure: Departure | undefined;
  private disposed: boolean = false;
  private nextLook: Promise<void> | undefined;

  constructor(
    readonly around: Surroundings,
    cursor?: Cursor,
  ) {
    this.state = initialState(cursor);
    this.draftFiles = new DraftFiles(around.draftsFolder, around.logError);
  }

  apply(event: InboxEvent): void {
    const before = this.state;
    this.state = nextState(before, event);
    if ('reading' in event) this.carryDraft(before);
  }

  /** Where a later packet has come to stand for the topic on screen, what the user has entered goes with it. */
  private carryDraft(before: InboxState): void {
    const { inHand } = this.state;
    const [was, topic] = [topicInHand(before), topicInHand(this.state)];
    if (!inHand || inHand.key !== before.inHand?.key || !was || was.id !== topic?.id) return;
    const draft = draftOf(before, was);
    if (was.decisionId === topic.decisionId || !(hasText(draft) || draft?.picks)) return;
    this.setDraft(inHand.project.root, topic.decisionId, draft);
    this.setDraft(inHand.project.root, was.decisionId, undefined);
    const text = `This was changed elsewhere. What you ${hasText(draft) ? 'typed' : 'selected'} is kept.`;
    this.apply({ type: 'told', notice: { tone: 'info', text } });
  }

  /** Catches up with what others have written: in these projects, or else in all. */
  refresh(changed?: Project[]): Promise<void> {
    this.queues.noteChange(changed);
    return (this.nextLook ??= this.inTurn(async () => {
      this.nextLook = undefined;
      await this.look();
      await this.closeAbandoned();
      if (this.departure && wentWithWorktree(this.departure)) await this.tellOfRemoval(this.departure);
    }));
  }

  private async look(): Promise<void> {
    const reading = await this.read();
    this.departure = departureBetween(this.state, reading) ?? this.departure;
    this.apply({ type: 'looked', reading, visible: this.around.isVisible() });
    for (const { id, from, to } of strandedDrafts(this.state)) {
      this.setDraft(to, id, this.state.drafts[keyOf(from, id)]);
      this.setDraft(from, id, undefined);
    }
  }

  /** A hook that is killed cannot withdraw its questions, and on Windows every interrupted hook is. */
  private async closeAbandoned(): Promise<void> {
    const projects = [...new Set(this.state.queue.filter(mayBeAbandoned).map(({ project }) => project))];
    const people = projects.flatMap((project) => unlessItFails(() => this.around.personAt(project)) ?? []);
    if (!(await Promise.all(people.map(withdrawAbandoned))).includes(true)) return;
    this.queues.noteChange(projects);
    await this.look();
  }

  private async tellOfRemoval(departure: Departure): Promise<void> {
    this.queues.noteChange();
    await this.look();
    this.departure = undefined;
    const { queue, inHand } = this.state;
    const heir = heirOf(departure, queue);
    if (heir) this.take(heir, departure.topic);
    else if (inHand?.key === departure.list.key) this.apply({ type: 'show', list: queue[0] });
    this.apply({ type: 'told', notice: removalNotice(departure, heir) });
  }

  /** Does something for the user, and tells them its result. A failure leaves the draft as it is, and says why. */
  perform(action: () => Promise<Notice | void>, whenDone?: () => void): Promise<void> {
    return this.inTurn(async () => {
      this.departure = undefined;
      try {
        this.apply({ type: 'told', notice: (await action()) ?? undefined });
      } catch (error) {
        const foreseen = error instanceof CodedError;
        this.around.logError('A step in the panel failed:', foreseen ? oneLine(error.message) : error);
        const cause = oneLine(withTitle(messageOf(error), this.state.inHand), 600);
        await this.readAfter('wrote');
        const unsaved = foreseen && error.code === 'storage' ? 'Not saved; your draft is kept. ' : '';
        this.apply({ type: 'told', notice: { tone: 'error', text: unsaved + cause } });
      }
      whenDone?.();
    });
  }

  /** Takes up a list or a decision by its id. With `toChange`, a closed one opens as a form. */
  show(project: Project, id: string, toChange: boolean = false): Promise<void> {
    void this.refresh();
    return this.perform(async () => {
      const list = await this.find(keyOf(project.root, id));
      if (!list) return { tone: 'error', text: `${id} is no longer in the project, or cannot be read.` };
      // A later packet may stand for its topic by now.
      const packet = asPacketId(id) ? findPacket(project.store.peek(), id)?.value : undefined;
      const topic = packet && list.topics.find((each) => each.id === (packet.collection?.topic ?? packet.id));
      return this.take(list, topic?.id, toChange && topic && topic.state !== 'open');
    });
  }

  take(list: InboxList, topic?: string, changing?: boolean): void {
    const { root } = list.project;
    const id = list.topics.find((each) => each.id === topic)?.decisionId;
    // A change starts from the answer on record, unless that would lose something that the user wrote.
    if (changing && id && !hasText(this.state.drafts[keyOf(root, id)])) this.setDraft(root, id, undefined);
    this.apply({ type: 'show', list, topic, changing });
  }

  /** Adds a gesture to the topic's one draft, in its turn among the user's requests. */
  edit({ list, id, draft }: Edit, whenDone?: () => void): Promise<void> {
    const { root } = splitKey(list);
    return this.inTurn(() => {
      this.setDraft(root, id, { ...this.state.drafts[keyOf(root, id)], ...draft });
      return Promise.resolve(whenDone?.());
    });
  }

  setDraft(root: string, decisionId: string, draft: Draft | undefined): void {
    const key = keyOf(root, decisionId);
    if (draft ?? this.state.drafts[key]) this.draftFiles.save(root, decisionId, draft);
    this.apply({ type: 'drafted', drafts: { [key]: draft } });
  }

  /** Reads the disk again after a write of the user's. */
  async readAfter(type: 'wrote' | 'dealtWith' | 'continued' | 'handedBack'): Promise<void> {
    this.queues.noteChange();
    this.apply({ type, reading: await this.read() });
  }

  async find(
    key: string,
    queue: InboxList[] = this.state.queue,
    followChanges: boolean = true,
  ): Promise<InboxList | undefined> {
    const { root, id } = splitKey(key);
    const project = this.around.projects().find((candidate) => candidate.root === root);
    const queued = queue.find((list) => list.key === key);
    if (!queued && followChanges) await project?.store.index.catchUp();
    return queued ?? (project && this.readIn(project, (files) => readList(project, files, id, followChanges)));
  }

  dispose(): void {
    this.disposed = true;
    this.draftFiles.flush();
  }

  private async read(): Promise<Reading> {
    const { inHand, cursor } = this.state;
    const queue = inQueueOrder(await this.queues.read(this.around.projects()), this.state.queue);
    // An answer that has only just been given cannot have been replaced yet.
    const followChanges = !inHand || isComplete(inHand);
    const now = cursor && (await this.find(cursor.key, queue, followChanges));
    const earlier: InboxList[] = [];
    for (const key of now && isComplete(now) ? new Set([...(cursor.earlier ?? []), cursor.key]) : []) {
      const list = key === now?.key ? now : await this.find(key, queue);
      if (list) earlier.push(list);
    }
    return { queue, inHand: now, earlier };
  }

  private async readIn<T>(project: Project, reader: (files: Files) => T): Promise<T | undefined> {
    if (!this.withDraftsLoaded.has(project)) {
      this.withDraftsLoaded.add(project);
      this.apply({ type: 'drafted', drafts: { ...this.draftFiles.load(project.root), ...this.state.drafts } });
    }
    try {
      return await project.store.readAhead(reader);
    } catch (error) {
      return void this.around.logError(`The decisions of ${project.name} could not be read:`, error);
    }
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    return this.oneAtATime(async () => {
      await step().catch((error: unknown) => this.around.logError('The panel could not be updated:', error));
      if (!this.disposed) this.around.onChange();
    });
  }
}
