// Reads questions out of a numbered list, as agents write one in chat. It needs no model.
import { tooLarge } from '../util/errors';
import { compact } from '../util/json';
import { sameText, slug, unusedKey } from '../util/text';
import type { CollectInput, Suggestion, Topic } from './api';
import { LIMITS } from './limits';

const NUMBERED = /^(\s*)(?:#{1,6} +)?(?:\*\*)?(?:Q(?:uestion)? ?|\()?\d{1,3}(?:[.):](?!\d)|[、．）])(.*)/i;
const OPTION = /^\s*(?:[-*+•] +(?:\[ \] +)?)?(?:\*\*)?(?:Option )?\(?[a-z](?:\)|[.:](?=\s|\*\*))(.*)/i;
const BULLET = /^\s*[-*+•] +(?:\[ \] +)?(.*)/;
const INLINE_OPTION = /(?:^|\s)\(?([a-h])\) +/i;
const RECOMMENDED = /[([](?:my )?(?:recommended|recommendation)[)\]]/i;
const FENCE = /^\s*(```|~~~)/;

interface NumberedItem {
  question: string;
  options: string[];
  context: string[];
}

/** The words without the bold marks that agents put round them. */
function plain(text: string): string {
  return text.replace(/(`[^`]*`)|\*\*/g, '$1').trim();
}

/** "Which store? (a) Postgres (b) Redis" on one line. */
function withInlineOptions(item: NumberedItem): NumberedItem {
  const [question = '', ...parts] = item.question.split(INLINE_OPTION);
  const letters = parts.filter((_part, index) => index % 2 === 0).join('');
  const lettered = letters.length >= 2 && 'abcdefgh'.startsWith(letters.toLowerCase());
  if (item.options.length > 0 || !lettered || question.trim() === '') return item;
  const options = parts.filter((_part, index) => index % 2 === 1);
  return {
    ...item,
    question: question.trim(),
    options: options.map((option) => option.trim().replace(/[,;]? or$|[,;?]$/, '')),
  };
}

function readItems(text: string): NumberedItem[] {
  const items: NumberedItem[] = [];
  let listIndent = Infinity;
  let inCode = false;
  /** Whether the line before was a question or an option, which this one may continue. */
  let continues: 'question' | 'option' | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const item = items.at(-1);
    const before = continues;
    continues = undefined;
    if (FENCE.test(line)) inCode = !inCode;
    if (inCode || FENCE.test(line)) {
      item?.context.push(line);
      continue;
    }
    const [, indent = '', numbered] = NUMBERED.exec(line) ?? [];
    const depth = indent.replace(/\t/g, '    ').length;
    const option = numbered ?? OPTION.exec(line)?.[1] ?? BULLET.exec(line)?.[1];
    if (numbered !== undefined && depth <= listIndent + 1) {
      listIndent = Math.min(listIndent, depth);
      items.push({ question: plain(numbered), options: [], context: [] });
      continues = 'question';
    } else if (item && option !== undefined) {
      item.options.push(plain(option));
      continues = 'option';
    } else if (item && line.trim() !== '' && before === 'question' && !/[?？]$/.test(item.question)) {
      item.question = `${item.question} ${plain(line)}`.trim();
      continues = before;
    } else if (item && /^\s+\S/.test(line) && before === 'option') {
      item.options.push(`${item.options.pop() ?? ''} ${plain(line)}`);
      continues = before;
    } else {
      item?.context.push(line.trim());
    }
  }
  return items.filter(({ question }) => question !== '').map(withInlineOptions);
}

function topicOfItem({ question, options, context }: NumberedItem, id: string): Topic {
  const suggestions: Suggestion[] = [];
  let recommendation: string | undefined;
  for (const option of options) {
    const label = option.replace(RECOMMENDED, '').replace(/ {2,}/g, ' ').trim();
    if (label === '' || suggestions.some((other) => sameText(other.label, label))) continue;
    const taken = suggestions.map(({ value }) => value);
    const value = unusedKey(slug(label) || 'option', taken);
    suggestions.push({ value, label });
    if (RECOMMENDED.test(option)) recommendation ??= value;
  }
  return compact({
    id,
    problem: question,
    suggestions,
    recommendation,
    context: context.join('\n').trim() || undefined,
  });
}

/** Ids that come from the questions themselves, so that another text is never taken for a rewording of this one. */
export function topicIds(questions: string[]): string[] {
  const ids: string[] = [];
  for (const question of questions) ids.push(unusedKey(slug(question) || 'question', ids));
  return ids;
}

/** The list in a text. Undefined if the text has no numbered item. */
export function parseNumberedList(text: string): CollectInput | undefined {
  const items = readItems(text);
  if (items.length > LIMITS.topics || items.some(({ options }) => options.length > LIMITS.options))
    throw tooLarge(
      `A list holds at most ${LIMITS.topics} questions, with ${LIMITS.options} options each. Take a part of the text at a time.`,
    );
  const ids = topicIds(items.map(({ question }) => question));
  const decisions = items.map((item, index) => topicOfItem(item, ids[index] ?? ''));
  return decisions.length > 0 ? { decisions } : undefined;
}
