// Records what was answered in an agent's own dialog, once, and closes the cards that showed the same questions.
import { mintId } from '../../core/ids';
import { isRecordedChoice } from '../../core/initialAnswers';
import { hasGist, isBorrowed, type ListState } from '../../core/list';
import { optionWording, type Option } from '../../core/option';
import { awaitsEarlierCheck, type Packet } from '../../core/packet';
import { ownContext, wordingOf } from '../../core/question';
import { opened, type Choice, type Signature } from '../../core/transitions';
import { answerOpen } from '../../operations/closing';
import { listFor } from '../../operations/lists/askers';
import { afterDelivery } from '../../operations/lists/delivery';
import { takeAbandoned } from '../../operations/lists/abandoned';
import { endList, hookCallsIn, saveHookCall, type HookCallRecord } from '../../operations/lists/hookCalls';
import type { SentTopic } from '../../operations/lists/topics';
import { signatureOf, type Caller } from '../../operations/operation';
import { latestVersion } from '../../store/closed/queries';
import type { Files } from '../../store/files';
import { findList, saveList, withLatestAnswers } from '../../store/lists';
import type { Transaction } from '../../store/write/transaction';
import { digestOfJson } from '../../util/digest';
import type { JsonObject } from '../../util/json';
import { DIALOGS } from '../dialogs/all';
import type { DialogAnswer, Transcribed } from '../dialogs/dialog';
import { retire } from './askedAgain';
import { answersIn, askingOf, isNewLead, lastNoteOf, withContext, type Asking } from './asking';
import { callOf } from './callKeys';
import type { HookCall } from './job';
import { choiceInTwin, resolvedLine, twinsOf } from './paqadTwins';
import { takeUp } from './pauses';
import { answerPhrase, questionPhrase } from './sentences';
import { noteLines, takeUnheard } from './unheard';

const UNANSWERED = "The agent's own dialog closed without an answer to this.";

/** The note of the hook before or beside this dialog. One that held a dialog back and answered it was another asking's. */
function noteFor(files: Files, key: string, asking: Asking): HookCallRecord | undefined {
  const last = lastNoteOf(files, asking);
  const isOpen = last?.closedAt === undefined && (last?.beside === true || last?.state !== 'settled');
  return hookCallsIn(files).find(({ call }) => call === key) ?? (isOpen ? last : undefined);
}

/** The dialog shows its own options, and not those with which a reply has replaced them. A twin's are matched by words. */
function offersSame({ collection, options }: Packet, { question }: SentTopic, { picks }: Choice): boolean {
  const picked = (among: Option[]): string =>
    JSON.stringify(among.filter(({ key }) => picks.includes(key)).map(optionWording));
  return !collection || picked(options) === picked(question.options);
}

/**
 * Writes the answers directly. As a resumed list, a repeat of yesterday's answer would leave no record,
 * and the same question from another session would take this one's answer.
 */
class Recording {
  /** What the agent needs to know beside the dialog's result. */
  readonly told: string[] = [];
  readonly borrowed: string[] = [];
  private readonly listId: string = mintId('L');
  private readonly twins: (Packet | undefined)[];

  constructor(
    private readonly transaction: Transaction,
    private readonly asking: Asking,
    /** The list that showed the questions, in the words that this asker sent. */
    private readonly inPanel: ListState | undefined,
    private readonly by: Signature,
    private readonly transcribed: Transcribed | undefined,
  ) {
    this.twins = twinsOf(transaction, asking, by.at, transcribed);
  }

  record(index: number, answer: DialogAnswer | undefined): void {
    const question = this.asking.questions[index];
    const card = this.cardOf(index);
    const twin = card?.collection ? undefined : card;
    if (twin) this.borrowed.push(twin.id);
    if (!answer || !question)
      return (
        card &&
        this.tellOf(latestVersion(this.transaction, card), 'The dialog has no answer to this, but the user gave one')
      );
    const choice = twin ? choiceInTwin(question, twin, answer.choice) : answer.choice;
    if (twin?.state === 'open') {
      if (choice && !awaitsEarlierCheck(twin))
        this.told.push(...resolvedLine(answerOpen(this.transaction, twin, choice, answer.notes, this.by).packet));
    } else {
      if (twin) this.told.push(...resolvedLine(twin, !choice || !isRecordedChoice(twin, choice)));
      this.recordOwn(index, answer, card, choice);
    }
  }

  private cardOf(index: number): Packet | undefined {
    const { inPanel, asking } = this;
    const topic = inPanel?.topics.find(({ id }) => id === asking.topics[index]?.id);
    const isSame =
      inPanel &&
      topic?.packet &&
      (isBorrowed(topic, inPanel.record) || hasGist(inPanel.record, wordingOf(topic.packet), asking.gists[index]));
    return isSame ? topic.packet : this.twins[index];
  }

  private recordOwn(index: number, { choice, notes }: DialogAnswer, card?: Packet, choiceInCard?: Choice): void {
    const { transaction, asking, by } = this;
    const [topic, gist = ''] = [asking.topics[index], asking.gists[index]];
    if (!topic) return;
    if (card?.state === 'open' && offersSame(card, topic, choice))
      return void answerOpen(transaction, card, choice, notes, by);
    const retired = retire(transaction, asking, gist);
    const abandoned = takeAbandoned(transaction, { session: asking.session }, gist);
    const closed = card && latestVersion(transaction, card);
    const earlier = closed?.answer ? closed : (retired ?? abandoned ?? closed);
    const lead = this.transcribed?.lead;
    const addsNoContext = card !== undefined || !earlier || !isNewLead(lead, earlier);
    const comparable = earlier && offersSame(earlier, topic, choice) && (earlier === closed ? choiceInCard : choice);
    const addsNoNote = ['', earlier?.answer?.rationale].includes(notes.trim());
    if (earlier && comparable && isRecordedChoice(earlier, comparable) && addsNoNote && addsNoContext) {
      // The reason that was given in the panel stays on record, and the dialog did not carry it.
      if (earlier.answer?.rationale && notes.trim() === '') this.tellOf(earlier, 'The user gave the same answer');
      return;
    }
    const { id, label } = topic;
    const { question } = card ? withContext(topic, ownContext(card)) : withContext(topic, lead, topic.question.context);
    const collection = { id: this.listId, topic: id, label, position: index + 1, size: asking.topics.length };
    const fields = { ...question, collection, askedBy: asking.asker.name, supersedes: earlier?.id };
    answerOpen(transaction, transaction.putPacket(opened(mintId('D'), fields, by.at), 'pending'), choice, notes, by);
  }

  private tellOf({ title, collection, answer }: Packet, what: string): void {
    const question = questionPhrase(title, collection?.label);
    if (answer) this.told.push(`${what} in the Decision Panel. ${question}: ${answerPhrase(answer.label, answer)}`);
  }
}

/** The agent now acts on the dialog's answers, so the panel's must not answer its next question. Returns the user's notes. */
function closeCards(transaction: Transaction, id: string, { asker }: Asking, at: string): string[] {
  endList(transaction, id, UNANSWERED, at);
  const found = findList(transaction, id);
  if (!found?.record.alsoInDialog || found.record.handedBack) return [];
  const list = withLatestAnswers(transaction, found);
  saveList(transaction, afterDelivery(list, { asker, seen: listFor(list, asker), told: 'complete' }));
  return noteLines(list, list.record.notes);
}

/** Returns what the agent is to be told. */
async function recordClosing(call: HookCall, caller: Caller): Promise<string[]> {
  const { store } = caller;
  const { event } = call;
  const asking = askingOf(call, caller);
  if (!asking) return [];
  const { asked, asker, session, gists } = asking;
  const key = callOf(call);
  const answers = answersIn(event, asking);
  const noted = noteFor(store.peek(), key, asking);
  const settles = answers.some(Boolean) || noted?.beside === true;
  if (!settles && (noted?.state !== 'released' || noted.list === undefined)) return [];
  const [by, transcribed] = await Promise.all([
    signatureOf({ ...caller, via: 'host' }),
    noted?.state === 'waiting' || noted?.state === 'settled' ? undefined : asking.dialog.inTranscript?.(event),
    store.index.catchUp(),
  ]);
  return store.write((transaction) => {
    const note = noteFor(transaction, key, asking);
    // The same hook may be configured twice, and one that held the dialog back has said everything.
    if (note?.call === key && note.state === 'settled') return [];
    const lines: string[] = [];
    const borrowed = note?.borrowed ?? [];
    if (note?.replied === digestOfJson(answers)) lines.push(...(note.untold ?? []));
    else {
      const list = note?.list === undefined ? undefined : findList(transaction, note.list);
      const recording = new Recording(transaction, asking, list && listFor(list, asker), by, transcribed);
      for (const [index, answer] of answers.entries()) recording.record(index, answer);
      // What was answered before the hand-back still counts, and Codex's dialog may yet replace it.
      if (!settles) return recording.told;
      lines.push(...recording.told, ...(list ? closeCards(transaction, list.record.id, asking, by.at) : []));
      borrowed.push(...recording.borrowed);
    }
    const closed: HookCallRecord = { call: key, session, asked, state: 'settled', closedAt: Date.now() };
    // A list that went to the terminal was abandoned, and stays so for the session's other notes.
    if (note)
      saveHookCall(transaction, {
        ...closed,
        call: note.call,
        list: note.state === 'released' ? undefined : note.list,
      });
    takeUp(transaction, closed, by.at, asking.titles);
    saveHookCall(transaction, { ...closed, borrowed: borrowed.length > 0 ? borrowed : undefined });
    return [...takeUnheard(transaction, closed, asker, gists), ...lines];
  });
}

export async function recordDialog(call: HookCall, caller: Caller): Promise<JsonObject | undefined> {
  const { host, event } = call;
  const told: string[] = [];
  for (const closing of (await DIALOGS[host.id]?.closingsIn?.(event)) ?? [event])
    told.push(...(await recordClosing({ ...call, event: closing }, caller)));
  return told.length > 0 ? host.replies.news(told.join('\n'), String(event.hook_event_name)) : undefined;
}
