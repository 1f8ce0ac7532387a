// One use of an agent's question tool, and the note that the hooks before, beside and after its dialog share.
import type { Packet } from '../../core/packet';
import { ownContext } from '../../core/question';
import { askerOfCall, type Asker } from '../../operations/asker';
import { hookCallsIn, type HookCallRecord } from '../../operations/lists/hookCalls';
import { sentTopics, sentWording, type SentTopic } from '../../operations/lists/topics';
import type { Caller } from '../../operations/operation';
import type { Files } from '../../store/files';
import { digestOfJson } from '../../util/digest';
import type { JsonObject } from '../../util/json';
import { DIALOGS } from '../dialogs/all';
import {
  listOfQuestions,
  sharesSentence,
  type Dialog,
  type DialogAnswer,
  type DialogQuestion,
} from '../dialogs/dialog';
import { sessionOf } from './callKeys';
import type { HookCall } from './job';

export interface Asking {
  dialog: Dialog;
  asker: Asker;
  session: string;
  questions: DialogQuestion[];
  /** One for each question, without what the agent wrote before them. */
  topics: SentTopic[];
  /** The wordings of those. */
  gists: string[];
  titles: string[];
  /** See `HookCallRecord.asked`. */
  asked: string;
}

export function askingOf(call: HookCall, caller: Caller): Asking | undefined {
  const dialog = DIALOGS[call.host.id];
  const questions = dialog?.questionsIn(call.event) ?? [];
  if (!dialog || questions.length === 0) return undefined;
  const topics = sentTopics(caller.store.root, listOfQuestions(questions));
  const gists = topics.map((topic) => sentWording(topic, undefined));
  const session = sessionOf(call);
  return {
    dialog,
    asker: askerOfCall(caller),
    session,
    questions,
    topics,
    gists,
    titles: topics.map(({ question }) => question.title),
    asked: digestOfJson([session, gists]),
  };
}

/** The answers that an event reports, by question. */
export function answersIn(event: JsonObject, { dialog, questions }: Asking): (DialogAnswer | undefined)[] {
  return questions.map((question, index) =>
    dialog.answersBySentence && sharesSentence(question, questions)
      ? undefined
      : dialog.answerIn(event, question, index),
  );
}

export function lastNoteOf(files: Files, { asked }: Asking): HookCallRecord | undefined {
  return hookCallsIn(files).findLast((entry) => entry.asked === asked);
}

export function withContext(topic: SentTopic, ...parts: (string | undefined)[]): SentTopic {
  return { ...topic, question: { ...topic.question, context: parts.filter(Boolean).join('\n\n') || undefined } };
}

/** Whether the agent has led in with words that the user did not have before them in this packet. */
export function isNewLead(lead: string | undefined, packet: Packet): boolean {
  return lead !== undefined && ownContext(packet)?.includes(lead) !== true;
}
