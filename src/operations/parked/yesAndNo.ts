// Finds a permission's yes and no among an agent's own words, so that neither is shown twice.
// Whatever is in doubt stays an option of its own, which grants nothing.
import type { Option } from '../../core/option';
import { ALLOW, REFUSE } from '../../core/permission';
import { keywordOf } from '../../util/lenient';
import { slug, wordsIn } from '../../util/text';

const SAYS_YES = /^yes\s*($|[,.:;!–—]|- |please\b)/i;
const SAYS_NO = /^no\s*($|[,.:;!–—]|- |thanks\b)/i;
const YES_VERB = /^(allow|approve|grant|proceed|go ahead)[.!]?$/i;
const NO_VERB = /^(deny|refuse|reject|decline|do not|don['’]t)[.!]?$/i;
/** As in "No, force-push instead", which grants something else. */
const OFFERS_ANOTHER_WAY = /\b(instead|but|rather|only|just|unless|except)\b/i;
const HAS_RESERVATIONS =
  /\b(no|not|cannot|never|against|avoid|skip|wait|hold|if|when|once|after|until|first|provided|(al)?though|however|yet)\b|n['’]t\b|[.!?;]\s+\S/i;
const GIVES_LEAVE = /^no\W+(go ahead|proceed|do it)\b/i;
const ASKS_FOR_OBJECTION = /\b(you mind|object(ions?)?\b(?= to|\?))/i;
const PRONOUNS = ['it', 'this', 'that', 'them'];
const FILLERS = ['yes', 'please', 'go', 'ahead', 'do', 'proceed', 'now', 'may', 'can', 'shall', 'i', ...PRONOUNS];

function shortest(options: Option[]): Option | undefined {
  return options.toSorted((a, b) => a.label.length - b.label.length)[0];
}

/** A label that only spells the key would pass for one of the first release, which grants nothing. */
function underKey(option: Option, fixed: Option): Option {
  return { ...option, key: fixed.key, label: slug(option.label) === fixed.key ? fixed.label : option.label };
}

/** To "May I run the tests and the build?", that is "Yes" and "Yes, run them", but not "Yes, run the tests". */
function grantsAll(question: string, { label, description }: Option, hasRival: boolean): boolean {
  const [asked = [], said = []] = [question, label].map((text) =>
    wordsIn(text).filter((word) => !FILLERS.includes(word)),
  );
  // Beside another way to agree, whatever an option says of itself may be what narrows it.
  if (description !== undefined && (hasRival || OFFERS_ANOTHER_WAY.test(description))) return false;
  const refersBack = said.length === 1 && said[0] === asked[0] && PRONOUNS.includes(wordsIn(label).at(-1) ?? '');
  return said.length === 0 || said.join() === asked.join() || (refersBack && !hasRival);
}

/** The agent's yes and no by their values. Alone, "allow" may be the no to "May I block them?". */
function keyedAnswers(options: Option[], values: (string | undefined)[]): (Option | undefined)[] {
  const valued = (word: string): Option | undefined =>
    options.find((_option, index) => keywordOf(values[index], [word]));
  const pair = [valued(ALLOW.key), valued(REFUSE.key)];
  return pair.every(Boolean) ? pair : [valued('yes'), valued('no')];
}

/** The agent's options that are a plain yes or no, each with the option that takes its place. */
export function plainAnswers(question: string, options: Option[], values: (string | undefined)[]): Map<Option, Option> {
  const asked = new Set(wordsIn(question));
  const [keyedYes, keyedNo] = keyedAnswers(options, values);
  const unkeyed = options.filter((option) => option !== keyedYes && option !== keyedNo);
  // As in "Any objection?", where the no is the leave.
  const isInverted =
    ASKS_FOR_OBJECTION.test(question) || unkeyed.some(({ label }) => SAYS_NO.test(label) && GIVES_LEAVE.test(label));
  if (isInverted && !keyedYes) return new Map();
  const yeses = unkeyed.filter(({ label }) => SAYS_YES.test(label));
  const yes =
    keyedYes ?? shortest(yeses.filter((option) => grantsAll(question, option, yeses.length > 1 || options.length > 2)));
  const no = keyedNo ?? shortest(unkeyed.filter(({ label }) => SAYS_NO.test(label) && !OFFERS_ANOTHER_WAY.test(label)));
  const plain = new Map<Option, Option>();
  if (yes) plain.set(yes, underKey(yes, ALLOW));
  if (no) plain.set(no, underKey(no, REFUSE));

  // A verb counts only bare, and beside its opposite: "Allow" is the no to "May I block them?", and "Reject" the yes to "May I reject it?".
  const verb = (form: RegExp): Option | undefined =>
    unkeyed.find(
      ({ label, description }) =>
        form.test(label) && description === undefined && !wordsIn(label).every((word) => asked.has(word)),
    );
  const [allows, refuses] = [yes ?? verb(YES_VERB), no ?? verb(NO_VERB)];
  if (allows && refuses) {
    if (!yes) plain.set(allows, { ...allows, ...ALLOW });
    if (!no) plain.set(refuses, { ...refuses, ...REFUSE });
  }
  return plain;
}

/** The key that a recommendation in prose amounts to, where it leaves no doubt. */
export function plainAdvice(prose: string): string | undefined {
  const advice = prose.trim();
  if (SAYS_NO.test(advice)) return REFUSE.key;
  const isPlainYes = SAYS_YES.test(advice) && !OFFERS_ANOTHER_WAY.test(advice) && !HAS_RESERVATIONS.test(advice);
  return isPlainYes ? ALLOW.key : undefined;
}
