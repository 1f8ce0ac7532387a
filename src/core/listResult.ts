// A list as its asker is told of it.
import { compact } from '../util/json';
import type { Feedback, ListAnswer, ListResult, Topic } from './api';
import { inputValues } from './field';
import { listStatusOf, type ListState, type TopicState } from './list';
import { suggestionOf } from './option';
import type { Answer, Packet } from './packet';
import { DEFAULT_CATEGORY, ownContext, QUESTION_FIELDS, wordingOf } from './question';
import { verdictOf } from './rule';

function feedbackIn({ record, topics }: ListState): Feedback[] {
  return record.notes.map(({ topic, text }) => ({
    topic,
    decisionId: topics.find(({ id }) => id === topic)?.decisionId ?? '',
    text,
  }));
}

/** An answer as agents see it: the picked key, else the text. */
export function valueOf({ picks, typed, label, key }: Answer): string {
  return picks.length === 1 && picks[0] === key && typed === undefined ? key : label;
}

function listAnswer({ id, wording, inDoubt }: TopicState, packet: Packet, answer: Answer): ListAnswer {
  return compact({
    id,
    value: valueOf(answer),
    label: answer.label,
    wasCustom: answer.typed !== undefined,
    ...verdictOf(packet),
    values: packet.multiSelect || packet.rank ? answer.picks : undefined,
    rationale: answer.rationale || undefined,
    // A file that does not say how it was answered is never credited to a person.
    via: answer.via ?? 'agent',
    decisionId: packet.id,
    record: packet.record ? undefined : false,
    answeredQuestion: wording === wordingOf(packet) && !inDoubt ? undefined : packet.title,
    summary: packet.kind === 'approval' ? packet.context : undefined,
  });
}

function pendingTopic(id: string, packet: Packet): Topic & { decisionId: string } {
  return compact({
    id,
    label: packet.collection?.label,
    problem: packet.title,
    suggestions: packet.options.map(suggestionOf),
    ...inputValues(QUESTION_FIELDS, packet),
    standing: packet.standing || undefined,
    // Defaults are left out, as the asker left them out.
    multiSelect: packet.multiSelect || undefined,
    rank: packet.rank || undefined,
    record: packet.record ? undefined : false,
    context: ownContext(packet),
    category: packet.category === DEFAULT_CATEGORY ? undefined : packet.category,
    files: packet.files.length > 0 ? packet.files : undefined,
    decisionId: packet.id,
  });
}

export function resultOf(state: ListState): Omit<ListResult, 'next'> {
  const { id, origin } = state.record;
  const notes = feedbackIn(state);
  const status = listStatusOf(state);
  const result: Omit<ListResult, 'next'> = {
    id,
    status,
    // Ahead of the topics, which can be long.
    feedback: notes.at(-1),
    earlierFeedback: notes.length > 1 ? notes.slice(0, -1) : undefined,
    answers: [],
    pending: [],
    closed: [],
    paused: status === 'paused',
  };
  for (const each of state.topics) {
    const { id: topic, state: outcome, packet } = each;
    if (packet?.answer) result.answers.push(listAnswer(each, packet, packet.answer));
    else if (packet && outcome === 'open') result.pending.push(pendingTopic(topic, packet));
    else if (outcome !== 'open' && outcome !== 'answered' && outcome !== 'unreadable')
      result.closed.push({ id: topic, reason: outcome });
  }
  return compact({
    ...result,
    reply: origin === 'clarify' ? result.answers.find((answer) => !answer.answeredQuestion)?.label : undefined,
  });
}

/** A result's remarks, oldest first. */
export function allFeedback({ earlierFeedback = [], feedback }: Omit<ListResult, 'next'>): Feedback[] {
  return feedback ? [...earlierFeedback, feedback] : earlierFeedback;
}

/** The latest remark that can still be replied to. */
export function feedbackToReplyTo(result: Omit<ListResult, 'next'>): Feedback | undefined {
  return allFeedback(result).findLast(({ topic }) => result.pending.some(({ id }) => id === topic));
}
