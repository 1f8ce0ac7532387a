// Decides whether a list that an agent sends is one that it has sent before.
import { repeatsRecord } from '../../core/initialAnswers';
import { isCurrent, shapeOf, statusOf, UNDELIVERED_LIFE_MS, type ListState, type TopicState } from '../../core/list';
import type { Files } from '../../store/files';
import { lastFinished, withLatestAnswers } from '../../store/lists';
import { sentWording, type SentTopic } from './topics';

export interface Recognition {
  list?: ListState;
  /** For a new list: topics of a finished one whose answers were only repeated, and so need no second packet. */
  repeated: TopicState[];
}

function topicIn(list: ListState, { id }: SentTopic): TopicState | undefined {
  return list.topics.find((topic: TopicState): boolean => topic.id === id);
}

function sameWording(list: ListState, sent: SentTopic): boolean {
  return topicIn(list, sent)?.wording === sentWording(sent, list.record.title);
}

function repeats(list: ListState, sent: SentTopic): boolean {
  const packet = topicIn(list, sent)?.packet;
  return packet !== undefined && sent.answer !== undefined && repeatsRecord(packet, sent.answer);
}

/** Whether the answers sent along show that the asker has seen this very list's result. */
function provesResume(list: ListState, topics: SentTopic[]): boolean {
  const onRecord = topics.filter(
    (sent: SentTopic): boolean => sent.answer !== undefined && topicIn(list, sent)?.state === 'answered',
  );
  return onRecord.length > 0 && onRecord.every((sent: SentTopic): boolean => repeats(list, sent));
}

export function recognise(
  files: Files,
  active: ListState[],
  title: string | undefined,
  topics: SentTopic[],
  now: number,
): Recognition {
  const shape = shapeOf(title, topics);
  const alike = active
    .filter(({ record }: ListState): boolean => shapeOf(record.title, record.topics) === shape)
    .reverse();
  const current = alike.filter((list: ListState): boolean => isCurrent(list, now));
  const list =
    current.find((candidate: ListState): boolean =>
      topics.every((sent: SentTopic): boolean => sameWording(candidate, sent)),
    ) ??
    current.find((candidate: ListState): boolean => provesResume(candidate, topics)) ??
    current.find((candidate: ListState): boolean => title !== undefined && statusOf(candidate) !== 'complete');
  if (list || topics.every(({ answer }: SentTopic): boolean => !answer)) return { list, repeated: [] };

  const finished =
    alike.find((candidate: ListState): boolean => !isCurrent(candidate, now)) ?? lastFinished(files, shape);
  return finished ? againstFinished(withLatestAnswers(files, finished), topics, now) : { repeated: [] };
}

/** A finished list never answers a new question. Its packets are reused only for the answers that the asker itself repeats. */
function againstFinished(finished: ListState, topics: SentTopic[], now: number): Recognition {
  const justEnded = finished.topics.some(
    ({ packet }: TopicState): boolean => now - Date.parse(packet?.closedAt ?? '') < UNDELIVERED_LIFE_MS,
  );
  const mayBeReworded = finished.record.title !== undefined && justEnded;
  const isRepeat = (sent: SentTopic): boolean =>
    repeats(finished, sent) && (mayBeReworded || sameWording(finished, sent));
  const onlyRepeats = topics.every((sent: SentTopic): boolean =>
    sent.answer ? isRepeat(sent) : topicIn(finished, sent)?.state !== 'answered',
  );
  if (onlyRepeats) return { list: finished, repeated: [] };
  return {
    repeated: topics.filter(isRepeat).flatMap((sent: SentTopic): TopicState | [] => topicIn(finished, sent) ?? []),
  };
}
