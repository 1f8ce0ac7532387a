// The sentences that the panel makes from a list's state.
import type { Offer, TopicState } from '../../core/list';
import { labelsOf } from '../../core/option';
import type { Packet } from '../../core/packet';
import { PICK_SEPARATOR } from '../../core/readAnswer';
import { WAYS } from '../../review/facts';
import { oneLine, plural, stripControls } from '../../util/text';
import { isComplete, isParked, openTopics, type Entry } from './queue';

/** An asker says that it waits only after it has asked. For this long, nobody is said to be missing. */
export const JUST_ASKED_MS = 1500;

const NO_ANSWER: Partial<Record<TopicState['state'], string>> = {
  skipped: 'Set aside',
  withdrawn: 'Withdrawn',
  missing: 'Its file is gone',
  unreadable: 'Its file cannot be read',
};

export function outcomeText({ state, packet }: TopicState): string | undefined {
  const reason = state === 'withdrawn' && packet?.withdrawnReason ? `: ${packet.withdrawnReason}` : '';
  return packet?.answer?.label ?? (NO_ANSWER[state] && `${NO_ANSWER[state]}${reason}`);
}

export function describeOutcome(topic: TopicState): string {
  const answer = topic.packet?.answer;
  const outcome = oneLine(outcomeText(topic) ?? '', 120);
  return answer ? `Answered ${answer.via ? WAYS[answer.via] : 'elsewhere'}: ${outcome}` : `${outcome}.`;
}

export function offerText({ options }: Packet, { picks, text }: Offer): string {
  return stripControls([...labelsOf(options, picks), ...(text === undefined ? [] : [text])].join(PICK_SEPARATOR));
}

function ageOf(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (!(minutes >= 1)) return '';
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : plural(Math.floor(minutes / (24 * 60)), 'day');
}

export function askerOf({ waiter, record }: Entry): string | undefined {
  const name = waiter?.by ?? record.askedBy;
  return name && oneLine(name, 40);
}

export function titleOf({ record, topics }: Entry): string {
  const kind = topics[0]?.packet?.kind;
  if (kind)
    return { approval: 'Sign-off', permission: 'Permission', input: 'Input needed', question: 'Parked question' }[kind];
  return oneLine(
    record.title ?? (topics.length > 1 ? 'Questions' : record.origin === 'clarify' ? 'Clarification' : 'Decision'),
    200,
  );
}

/** What tells one entry from another in the queue and in a notification. */
export function nameOf(entry: Entry): string {
  const { record, topics } = entry;
  return oneLine((topics.length > 1 && record.title) || (topics[0]?.packet?.title ?? titleOf(entry)), 120);
}

export function presenceOf(entry: Entry): string {
  const { record, waiter } = entry;
  const asker = askerOf(entry);
  const age = ageOf(record.askedAt);
  if (isComplete(entry)) {
    const delivered = entry.topics.every(({ decisionId }) => record.delivered.includes(decisionId));
    return record.id.startsWith('L-') && (delivered || waiter)
      ? `${asker ?? 'The agent'} has the result`
      : 'Kept for the agent to pick up';
  }
  if (waiter) return [`${asker ?? 'An agent'} is waiting`, age].filter(Boolean).join(' · ');
  if (record.pause?.delivered) return `${asker ?? 'The agent'} has your answers so far`;
  if (!isParked(entry) && Date.now() - Date.parse(record.askedAt) < JUST_ASKED_MS)
    return `${asker ?? 'An agent'} has just asked`;
  const asked =
    (asker || age) &&
    [isParked(entry) ? 'Parked' : 'Asked', asker && `by ${asker}`, age && `${age} ago`].filter(Boolean).join(' ');
  return `${asked && `${asked}. `}Nobody is waiting: your answer will be kept`;
}

export function queueDetail(entry: Entry, showFolder: boolean): string {
  const state = entry.waiter
    ? `${askerOf(entry) ?? 'An agent'} is waiting`
    : entry.record.pause
      ? 'Paused'
      : isParked(entry) && titleOf(entry);
  const open = openTopics(entry).length;
  const count = open === 0 ? 'An answer to check' : entry.topics.length > 1 && `${open} open`;
  return [state, count, ageOf(entry.record.askedAt), showFolder && entry.project.name].filter(Boolean).join(' · ');
}

export function handOverText(entry: Entry): string {
  const start = isComplete(entry) ? 'I have answered in the Decision Panel.' : 'Continue with the remaining decisions.';
  return `${start} Call wait_for_decisions with id "${entry.record.id}".`;
}
