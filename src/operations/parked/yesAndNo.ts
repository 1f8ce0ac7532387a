// Finds a permission's yes and no among an agent's own words, so that neither is shown twice.
// Whatever is in doubt stays an option of its own, which grants nothing.
import type { Option } from '../../core/option';
import { ALLOW, REFUSE } from '../../core/permission';

const SAYS_YES = /^yes\s*($|[,.:;!–—]|- )/i;
const SAYS_NO = /^no\s*($|[,.:;!–—]|- )/i;
const YES_VERB = /^(allow|approve|grant|proceed|go ahead)[.!]?$/i;
const NO_VERB = /^(deny|refuse|reject|decline|do not|don['’]t)[.!]?$/i;
/** As in "No, force-push instead", which grants something else. */
const OFFERS_ANOTHER_WAY = /\b(instead|but|rather|only|just|unless|except)\b/i;
const HAS_RESERVATIONS =
  /\b(no|not|cannot|never|against|avoid|skip|wait|hold|if|when|once|after|until|first|provided|(al)?though|however|yet)\b|n['’]t\b|[.!?;]\s+\S/i;
const FILLERS = ['yes', 'please', 'go', 'ahead', 'do', 'proceed', 'it', 'this', 'that', 'them', 'now'];

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function shortest(options: Option[]): Option | undefined {
  return options.toSorted((a, b) => a.label.length - b.label.length)[0];
}

/** The agent's options that are a plain yes or no, each with the option that takes its place. */
export function plainAnswers(question: string, options: Option[]): Map<Option, Option> {
  const asked = new Set(wordsIn(question));
  // "Yes, run it" adds nothing to "May I run the migration?", and "Yes, on staging" does.
  const addsNothing = (label: string): boolean =>
    wordsIn(label).every((word) => asked.has(word) || FILLERS.includes(word));
  const yes = shortest(options.filter(({ label }) => SAYS_YES.test(label) && addsNothing(label)));
  const no = shortest(options.filter(({ label }) => SAYS_NO.test(label) && !OFFERS_ANOTHER_WAY.test(label)));
  const plain = new Map<Option, Option>();
  if (yes) plain.set(yes, { ...yes, key: ALLOW.key });
  if (no) plain.set(no, { ...no, key: REFUSE.key });

  // A verb counts only beside its opposite: "Allow" is the no to "May I block them?", and "Reject" the yes to "May I reject it?".
  const verb = (form: RegExp): Option | undefined =>
    options.find(({ label }) => form.test(label) && !wordsIn(label).every((word) => asked.has(word)));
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
