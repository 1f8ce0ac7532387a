// Which option is recommended, and why.
import { wordsIn } from '../../util/text';
import { doubt } from './doubt';
import type { Offer } from './offers';
import type { Passage } from './passages';
import { plain, withoutCode } from './wording';

export interface Advice {
  /** Those of the question, or the answers that the advice itself makes. */
  options: Pick<Offer, 'label' | 'description'>[];
  /** An index in `options`. */
  recommended?: number;
  reason?: string;
  /** The passages that it was read from. */
  used: Passage[];
}

const VERB = /^(?:I(?:['’]d| would)? )?(?:recommend|suggest|go with) /i;
/** What may follow an option's name: "A database" does not name A, and "No cache" does not name No. */
const NAME_END = /^(?:$|[.,:;!](?: |$)|[)）。，：、]| ?[(（–—]| --? | (?:because|since|as) )/;
const KEY = /^(?:option |选项 ?)?[([]?([a-z]|\d{1,2})(?![\p{L}\p{N}])[)\]]?/iu;
const SECOND_KEY = /^(?:,| or| and| ?[/+&]) ?(?:[Oo]ption )?\(?[A-Zb-z\d]\)?(?:$|[.,;]| [-–—(]| (?:or|and|because)\b)/;
const REASON = /^(?:why|reason(?:ing)?|rationale)[:：] ?/i;
/** What follows a name is plainly its reason, and not more of a list: "Yes, Postgres, and 8080". */
const REASON_START = /^(?:$|[.。](?: |$)|,? (?:because|since|as)\b| ?[(–—]| --? )/;
/** Words that take back or narrow what was said before. */
const TURN =
  /\b(?:but|however|unless|otherwise|else|except|instead|rather|actually|though|although|better(?! \w+(?:ed|wn)\b)|prefer|recommend|suggest|switch|I(?:['’]d| would))\b|(?:^|[.;,] )(?:so |then )?(?:use|go with|pick|choose|make it|try|yes|no(?= for|[.,]))\b/i;
/** A full stop before a capital, but not that of an abbreviation. */
const ANSWER_END =
  /,? (?=because |since )| [-–—] |—|(?<!\b(?:\p{L}\.\p{L}|vs|etc|approx|incl|St|Dr|Mrs?|Ms))\.(?= \p{Lu})|\.$|。/u;

function trimmed(rest: string): string {
  return rest.replace(/^[\s.,:;!)）。，：、]{0,4}(?:(?:[–—]|--? ) ?)?/, '');
}

/** The longest name that the text starts with. */
function byLabel(text: string, offers: Offer[]): { offer: Offer; rest: string } | undefined {
  const names = offers.flatMap((offer) =>
    [offer.label, offer.label.replace(/ \([^()]*\)$|\.$/, '')].map((name) => ({ offer, name })),
  );
  const [best, second] = names
    .filter(({ name }) => text.slice(0, name.length).toLowerCase() === name.toLowerCase())
    .filter(({ name }) => NAME_END.test(text.slice(name.length)))
    .sort((a, b) => b.name.length - a.name.length)
    .filter((named, index, all) => index === 0 || named.offer !== all[0]?.offer);
  return best && best.name.length !== second?.name.length
    ? { offer: best.offer, rest: text.slice(best.name.length) }
    : undefined;
}

/** Undefined unless the text names exactly one option. */
function named(text: string, offers: Offer[]): { offer: Offer; rest: string } | undefined {
  const labelled = byLabel(text, offers);
  const [marker = '', key] = KEY.exec(text) ?? [];
  const rest = text.slice(marker.length);
  const repeated = byLabel(trimmed(rest).replace(/^\(/, ''), offers);
  const isKey = NAME_END.test(rest) || (repeated !== undefined && marker.length > 1);
  const offer = isKey && key ? offers.find((each) => each.key === key.toLowerCase()) : undefined;
  if (!offer) return labelled && !byLabel(labelled.rest.replace(/^,(?: or| and)? /, ''), offers) ? labelled : undefined;
  if (SECOND_KEY.test(rest) || [labelled, repeated].some((other) => other && other.offer !== offer)) return undefined;
  return { offer, rest: repeated?.rest ?? rest };
}

/** Whether the text speaks of one of these options. A short name, such as "no" or "2", must stand alone. */
function mentions(text: string, offers: Offer[]): boolean {
  const words = (part: string): string => ` ${wordsIn(part).join(' ')} `;
  const all = words(text);
  const alone = text.match(
    /(?<![\p{L}\p{N}.'’])(?:[A-Zb-z](?![\p{L}\p{N}'’]|\.\w)|[\p{L}\p{N}]{1,3}(?=$|[.,:;)](?: |$)| (?:for|if|is|would) ))/gu,
  );
  const short = new Set(alone?.map((word) => word.toLowerCase()));
  return offers.some(({ key = '', label }) => {
    const name = words(label.replace(/ \([^()]*\)$/, ''));
    return short.has(key) || (name.length > 5 ? all.includes(name) : short.has(name.trim()));
  });
}

/** Another option may come up only as part of the reason: "B, because A is slow". */
function isTakenBack(passage: Passage, rest: string, passages: Passage[], others: Offer[]): boolean {
  // A default may be only what happens today.
  const isDefault = passage.role === 'hint' && !/\bI\b/.test(passage.text.slice(0, -passage.body.length));
  const reason = /^(?:,? (?:because|since|as) | ?[–—]| --? ).*?(?:[.;] |$)/.exec(rest)?.[0] ?? '';
  const isTurned = TURN.test(rest);
  if ((isDefault && isTurned) || mentions(isDefault || isTurned ? rest : rest.slice(reason.length), others))
    return true;
  return passages.some(
    (other) =>
      other !== passage &&
      (other.role === 'hint' || other.number >= passage.number || isDefault) &&
      (TURN.test(other.text) || (isDefault && other.number >= passage.number)) &&
      mentions(plain(other.text), others),
  );
}

/** With no options, the advice is the one suggestion. A yes or a no brings its opposite. */
function ownAnswer(passage: Passage, text: string): Omit<Advice, 'used'> {
  if (text === '' || /^(?:[Oo]ption \w\b|\(?[A-D]\)?(?:$|[.,:] ?| [-–—] ))/.test(text))
    throw doubt(passage, 'recommends an option that is not there');
  if (
    /^(?:not|don['’]t|do not|avoid|against|anything but|neither|none of|(?:it )?depends|no (?:strong )?(?:preference|opinion))\b|^I (?:would ?n|do ?n)/i.test(
      text,
    )
  )
    throw doubt(passage, 'recommends no one answer');
  const stop = ANSWER_END.exec(withoutCode(text));
  const label = stop?.index ? text.slice(0, stop.index) : text;
  const reason = trimmed(text.slice(label.length));
  // The first sentence is only a part of the answer, or a remark that leads up to it.
  if (reason && (TURN.test(reason) || /\b(?:is|are|was|would|seems)\b/.test(label)))
    throw doubt(passage, 'recommends something that takes more than its first words');
  const side = ['yes', 'no'].indexOf(label.toLowerCase());
  if (side >= 0) return { options: [{ label: 'Yes' }, { label: 'No' }], recommended: side, reason };
  return { options: [{ label }], recommended: 0, reason };
}

/** `passages` are those of the question that belong to no option. */
export function adviceOf(passages: Passage[], offers: Offer[], isMultiple: boolean, closing: Passage[]): Advice {
  const [marked, secondMark] = offers.filter(({ isMarked }) => isMarked);
  if (secondMark) throw doubt(secondMark.at, 'is a second recommended option');
  const [stated, second] = passages.filter(({ role }) => role === 'advice');
  if (second) throw doubt(second, 'is a second recommendation');
  const byMark = { options: offers, recommended: marked && offers.indexOf(marked), reason: marked?.reason, used: [] };
  const passage = stated ?? passages.find(({ role }) => role === 'hint');
  if (!passage) return byMark;

  const text = plain(passage.body).replace(VERB, '');
  const found = named(text, offers);
  // A remark that names no one option is still shown, in the context.
  if (!found && (!stated || isMultiple)) return byMark;
  if (!found && offers.length > 0) throw doubt(passage, 'recommends something that is not exactly one of the options');
  if (found && marked && found.offer !== marked) throw doubt(passage, 'recommends another option than the marked one');
  const others = offers.filter((offer) => offer !== found?.offer);
  if (found && isTakenBack(passage, found.rest, passages, others)) {
    if (isMultiple) return byMark;
    throw doubt(passage, 'recommends one option, but may prefer another');
  }
  const rest = found?.rest ?? /^(?:yes|no)\b(.*)/i.exec(text)?.[1];
  if (closing.includes(passage) && (rest === undefined || !REASON_START.test(rest)))
    throw doubt(passage, 'recommends something that may be for all the questions');
  const advice = found
    ? { options: offers, recommended: offers.indexOf(found.offer), reason: trimmed(found.rest) }
    : ownAnswer(passage, text);
  const used = [passage];
  const why = passages[passages.indexOf(passage) + 1];
  const reasons = [marked?.reason, advice.reason];
  if (why && REASON.test(plain(why.body))) {
    used.push(why);
    reasons.push(plain(why.body).replace(REASON, ''));
  }
  return { ...advice, reason: reasons.filter(Boolean).join(' ') || undefined, used };
}
