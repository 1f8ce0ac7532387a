import type { CollectInput, ListResult } from '../core/api';
import { LIMITS } from '../core/limits';
import { flag, list, record, text, type Schema } from '../util/schema';
import { FILES } from './inputs';
import { askList } from './lists/ask';
import { waitForList } from './lists/wait';
import type { Caller, Operation } from './operation';

const SUGGESTION: Schema = record(
  {
    value: text('A short key, unique in the topic.'),
    label: text('What the user sees.'),
    description: text('The main consequence, in one line.'),
  },
  ['value', 'label'],
);

const TOPIC: Schema = record(
  {
    id: text('Stable, kebab-case and unique in the list.'),
    label: text('One to three words, such as "Storage".'),
    problem: text('One focused question.'),
    suggestions: list(
      SUGGESTION,
      `Two to four concrete options, ${LIMITS.options} at most. Empty for a typed answer.`,
      { maxItems: LIMITS.options },
    ),
    allowCustom: flag('Default true. False only where a typed answer would be unsafe or invalid.'),
    recommendation: text('The value of the suggestion that you recommend. The user accepts it with one key.'),
    recommendationReason: text('Why, in one sentence.'),
    multiSelect: flag('True if several suggestions can be picked.'),
    context: text('What the user needs to know, in brief Markdown. A path such as src/cart.ts:40 becomes a link.'),
    category: text('A short kind, such as "architecture".'),
    files: FILES,
  },
  ['id', 'problem', 'suggestions'],
);

const INITIAL_ANSWER: Schema = record(
  {
    id: text("The topic's id."),
    value: text("A suggestion's value, or the user's own words."),
    values: list(text(), 'The picks of a multi-select.', { maxItems: LIMITS.options }),
    label: text(),
    wasCustom: flag("True if value is the user's own words."),
    rationale: text("The user's reason, if they gave one."),
  },
  ['id'],
);

export const collectDecisions: Operation<CollectInput, ListResult> = {
  name: 'collect_decisions',
  title: 'Collect Decisions',
  description:
    'Ask the user two or more things to decide, choose, approve, rank or clarify. Use it instead of listing questions in chat. ' +
    'They answer one topic at a time in the Decision Panel, and each answer is saved in .paqad/decisions. ' +
    'Not for one small question, facts that you can check, or informational lists. ' +
    'Every status is a normal result; always follow its "next". complete: act on the answers. waiting: call wait_for_decisions. ' +
    'paused: discuss, and call again only when the user says to continue. unavailable: ask in chat. ' +
    'To resume, send the whole original list again with listId and the answers so far as initialAnswers. ' +
    'Put only answers that the user gave in initialAnswers.',
  tool: true,
  waits: true,
  schema: record(
    {
      title: text('What the list is about, in a few words.'),
      listId: text('When resuming: the id from the earlier result. Never invent one.'),
      decisions: list(TOPIC, `The topics, ${LIMITS.topics} at most.`, { minItems: 1, maxItems: LIMITS.topics }),
      initialAnswers: list(INITIAL_ANSWER, 'When resuming: the answers so far, with any that the user gave in chat.', {
        maxItems: LIMITS.topics,
      }),
    },
    ['decisions'],
  ),
  async run(input: CollectInput, caller: Caller): Promise<ListResult> {
    const { id, conflicts, topics } = await askList(input, caller);
    return waitForList(id, caller, { conflicts, asked: topics, needsEditor: caller.needsEditor });
  },
};
