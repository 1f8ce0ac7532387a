// Tells a question's options from the text around them.
import { LIMITS } from '../limits';
import { doubt, tooMany } from './doubt';
import type { Passage } from './passages';
import { choicesOfTable, isOptionTable } from './table';
import { plain } from './wording';
import type { WrittenOption } from './writtenOption';

const ASIDE =
  /^(?:context|background|why(?: it matters)?|reason(?:ing)?|rationale|notes?|example|impact|currently)[:：]/i;
const OFFERING = /\b(?:options?|choices?|alternatives?|approach(?:es)?|ways|choose|pick|select|either)\b/i;

function isListed({ role, body }: Passage): boolean {
  return (role === 'bullet' || role === 'number') && !ASIDE.test(plain(body));
}

/** The first of the bullets or numbers that are options. A list of facts looks the same, so its place must say. */
function firstListed(passages: Passage[], question: Passage): Passage | undefined {
  const index = passages.findIndex((passage) => isListed(passage) && passage.quoted === question.quoted);
  const [before, first] = [passages[index - 1], passages[index]];
  if (!first) return undefined;
  const intro = before && before.number > question.number ? before : undefined;
  const isOffered = intro && (intro.role === 'offer' || OFFERING.test(intro.text));
  const isApart = intro && (/[:：]$/.test(plain(intro.text)) || intro.kind === 'heading');
  if (first.number < question.number || (!isOffered && isApart))
    throw doubt(first, 'starts a list that may or may not be the options');
  return first;
}

function addDetail(choice: WrittenOption, passage: Passage): void {
  if (passage.kind === 'code' || passage.kind === 'table') (choice.blocks ??= []).push(passage);
  else if (choice.at.role !== 'letter' && isListed(passage) && !/^(?:\w+[:：]|[✅❌👍👎])/u.test(plain(passage.body)))
    throw doubt(passage, 'may be an option of a second question');
  else choice.details.push(plain(passage.role === 'bullet' ? passage.body : passage.text));
}

/** Below the options, a list must be announced as notes or plans: "Backups:" may be a question. */
function refuseSecondList(below: Passage[]): void {
  let isRemark = false;
  for (const passage of below) {
    if (!isListed(passage))
      isRemark = passage.role === 'advice' || ASIDE.test(plain(passage.text)) || /\bI\b.{0,200}:$/.test(passage.text);
    else if (!isRemark) throw doubt(passage, 'starts a second set of options');
  }
}

/** `question` is the passage that asks. `rest` is all that belongs to no option. */
export function choicesIn(passages: Passage[], question: Passage): { choices: WrittenOption[]; rest: Passage[] } {
  const first =
    passages.find((passage) => passage.role === 'letter' || isOptionTable(passage)) ?? firstListed(passages, question);
  const isOption = (passage: Passage): boolean =>
    passage.role === 'letter' ||
    passage === first ||
    (isListed(passage) &&
      passage.role === first?.role &&
      passage.indent <= first.indent + 1 &&
      passage.number >= first.number);
  const lastIndex = passages.findLastIndex(isOption);
  const choices: WrittenOption[] = [];
  const rest: Passage[] = [];
  let current: WrittenOption | undefined;
  /** The kinds of passage that stood between options with no indent. After the last they are its details too. */
  const flush = new Set<string>();
  for (const [index, passage] of passages.entries()) {
    const shape = [
      passage.kind,
      passage.role,
      passage.afterBlank && passages[index - 1] !== current?.at,
      passage.afterBlank,
    ].join();
    if (isOptionTable(passage)) {
      if (choices.length > 0) throw doubt(passage, 'starts a second set of options');
      if ((passage.rows?.length ?? 0) > LIMITS.options + 2) throw tooMany();
      choices.push(...choicesOfTable(passage));
    } else if (isOption(passage)) {
      if (first?.rows) throw doubt(passage, 'starts a second set of options');
      // After a gap that the first option lacks, a number at the margin may be the next question's.
      if (passage.role === 'number' && passage.afterBlank && !first?.afterBlank && passage.indent <= question.indent)
        throw doubt(passage, 'may be an option or a second question');
      // One more may be "Other".
      if (choices.length > LIMITS.options) throw tooMany();
      choices.push((current = { at: passage, key: passage.key, text: passage.body, details: [] }));
    } else if (!current || ['advice', 'hint', 'slot'].includes(passage.role)) {
      if (current && index < lastIndex) throw doubt(passage, 'stands between two options');
      rest.push(passage);
      current = undefined;
    } else if (passage.indent > current.at.indent) addDetail(current, passage);
    else if (index < lastIndex) {
      const isNew = passage.afterBlank && choices.length > 1 && !flush.has(shape);
      if ((current.key === undefined || isNew) && passage.kind !== 'code')
        throw doubt(passage, 'stands between two lists');
      flush.add(shape);
      addDetail(current, passage);
    } else if (flush.has(shape)) addDetail(current, passage);
    else {
      rest.push(passage);
      current = undefined;
    }
  }
  if (first) refuseSecondList(rest.filter(({ number }) => number >= first.number));
  return { choices, rest };
}
