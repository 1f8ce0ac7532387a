import type { CollectInput, InitialAnswer, Topic } from '../../core/api';
import { sentText } from '../../core/initialAnswers';
import { wordingOf } from '../../core/packet';
import { readPacket } from '../../core/readPacket';
import { opened, type Question } from '../../core/transitions';
import { invalid } from '../../util/errors';
import { quote } from '../../util/text';
import { checkedFiles, recommendedKey, refuseRepeats } from '../inputs';

/** A topic as sent, checked and joined with its entry of `initialAnswers`. */
export interface SentTopic {
  id: string;
  label?: string;
  question: Question;
  answer?: InitialAnswer;
}

function questionOfTopic(root: string, topic: Topic, field: string): Question {
  const options = topic.suggestions.map(({ value: key, label, description }) => ({
    key,
    label,
    description,
  }));
  refuseRepeats(
    options.map(({ key }) => key),
    `${field}.suggestions`,
    'value',
  );
  if (options.length < 2 && topic.allowCustom === false)
    throw invalid(`${field} leaves the user no choice. Send at least two suggestions, or set allowCustom to true.`);
  return {
    title: topic.problem,
    context: topic.context,
    category: topic.category,
    options,
    recommendation: recommendedKey(options, topic.recommendation, `${field}.recommendation`),
    recommendationReason: topic.recommendationReason,
    allowCustom: topic.allowCustom,
    multiSelect: topic.multiSelect,
    files: checkedFiles(root, topic.files, `${field}.files`),
  };
}

function answersById(entries: InitialAnswer[] = []): Map<string, InitialAnswer> {
  const answers = new Map<string, InitialAnswer>();
  for (const entry of entries) {
    const earlier = answers.get(entry.id);
    if (earlier && sentText(earlier) !== sentText(entry))
      throw invalid(`initialAnswers has two different entries for ${quote(entry.id)}. Send one.`);
    answers.set(entry.id, entry);
  }
  return answers;
}

export function sentTopics(root: string, { decisions, initialAnswers }: CollectInput): SentTopic[] {
  refuseRepeats(
    decisions.map(({ id }) => id),
    'decisions',
    'id',
  );
  const answers = answersById(initialAnswers);
  return decisions.map((topic, index) => ({
    id: topic.id,
    label: topic.label,
    question: questionOfTopic(root, topic, `decisions[${index}]`),
    answer: answers.get(topic.id),
  }));
}

/** The wording that the topic's packet would have in a list with this title. */
export function sentWording({ question }: SentTopic, title: string | undefined): string {
  const raw = opened('D-0', { ...question, context: question.context ?? title }, '');
  return wordingOf(readPacket(raw, 'pending', 'D-0.json', []));
}
