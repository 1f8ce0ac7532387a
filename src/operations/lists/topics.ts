import type { CollectInput, InitialAnswer, Topic } from '../../core/api';
import { inputValues } from '../../core/field';
import { sentText } from '../../core/initialAnswers';
import type { ListOrigin } from '../../core/list';
import { findOption, optionOfSuggestion } from '../../core/option';
import { QUESTION_FIELDS, type NewQuestion } from '../../core/question';
import { invalid } from '../../util/errors';
import { quote } from '../../util/text';
import type { Asker } from '../asker';
import { checkedQuestion, refuseRepeats, wordingOnceAsked } from '../inputs';

/** A topic as sent, checked and joined with its entry of `initialAnswers`. */
export interface SentTopic {
  id: string;
  label?: string;
  question: NewQuestion;
  answer?: InitialAnswer;
}

export interface SentList {
  title?: string;
  origin?: ListOrigin;
  asker: Asker;
  topics: SentTopic[];
}

function questionOfTopic(root: string, topic: Topic, field: string): NewQuestion {
  const options = topic.suggestions.map(optionOfSuggestion);
  refuseRepeats(
    options.map(({ key }) => key),
    `${field}.suggestions`,
    'value',
  );
  if (options.length < 2 && topic.allowCustom === false)
    throw invalid(`${field} leaves the user no choice. Send at least two suggestions, or set allowCustom to true.`);
  if (options.length < 2 && topic.rank) throw invalid(`${field} has nothing to rank. Send at least two suggestions.`);
  return checkedQuestion(root, { ...inputValues(QUESTION_FIELDS, topic), title: topic.problem, options }, `${field}.`);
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

export function sentTopics(root: string, { decisions, initialAnswers, record }: CollectInput): SentTopic[] {
  refuseRepeats(
    decisions.map(({ id }) => id),
    'decisions',
    'id',
  );
  const answers = answersById(initialAnswers);
  const topics = decisions.map((topic, index) => ({
    id: topic.id,
    label: topic.label,
    question: questionOfTopic(root, { ...topic, record: topic.record ?? record }, `decisions[${index}]`),
    answer: answers.get(topic.id),
  }));
  // A reply can change a label, so a condition is stored by keys.
  for (const { question } of topics) {
    const { when } = question;
    const { options = [] } = topics.find(({ id }) => id === when?.topic)?.question ?? {};
    if (when) question.when = { ...when, is: when.is.map((name) => findOption(options, name)?.key ?? name) };
  }
  return topics;
}

/** The wording that the topic's packet would have in a list with this title. */
export function sentWording({ id, label, question }: SentTopic, title: string | undefined): string {
  const collection = { id: 'L-0', title, topic: id, label, position: 1, size: 1 };
  return wordingOnceAsked({ ...question, collection });
}
