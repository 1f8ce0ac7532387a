// Reads each option's label, description and marks, and checks that together they are one set.
import { sameText } from '../../util/text';
import { LIMITS } from '../limits';
import { doubt, tooMany } from './doubt';
import { boldTitle, plain, withoutCode } from './wording';
import type { WrittenOption } from './writtenOption';

export interface Offer extends WrittenOption {
  label: string;
  description?: string;
  isMarked: boolean;
  /** What its mark gives as the reason. */
  reason?: string;
}

const MARK =
  /(?:[⭐✅]\ufe0f? ?)?(\*\*|[*_]|)[([（](?:my )?(?:recommended|recommendation|suggested|推荐|推奨)(?:(?:[:,;]| [-–—]) ([^()[\]]+))?[)\]）]\1|(?:[-–—←⭐✅]\ufe0f?|<-) (\*\*|[*_]|)recommended\3\.?$/iu;
const OTHER = /^(?:other|something else|其他|その他)(?:$| ?[-–—:：(（,.…])/i;
const CUSTOM = /^(?:custom|short|free[- ]form|(?:provide |type )?your own)(?: answer)?(?:$| ?[-–—:(,])/i;
const INVITATION = /\b(?:describe|specify|explain|provide|your own|tell me|custom answer|short answer)\b|请|_{3}/i;
const STOCK_WORDS =
  /\b(?:other|something|else|custom|short|free|form|please|describe|specify|explain|provide|type|tell|me|your|own|an?|it|the|how|to|different|answer|input|below|after|tag|words|\d)\b|其他|请说明|[^\p{L}\p{N}]/giu;

function isTyped({ isTyped: known, text, details }: WrittenOption): boolean {
  const words = plain(text);
  const isInvited = INVITATION.test([words, ...details].join(' '));
  // "Custom" and "Short" may be options like any other.
  return known === true || (OTHER.test(words) ? isInvited || !saysMore(words) : CUSTOM.test(words) && isInvited);
}

/** Whether an "Other" says more than that the user may type. */
export function saysMore(text: string): boolean {
  return text.replace(STOCK_WORDS, '') !== '';
}

/** A dash in brackets or between numbers is part of the label. */
function labelAndRest(text: string): [string, string] {
  const outer = withoutCode(text).replace(/\([^()]*\)/g, (span) => 'x'.repeat(span.length));
  const dash = /(?<!\d) (?:[-–—]|--) | (?:[-–—]|--) (?![\d$€£])|(?<!\d)—/.exec(outer);
  const parts = dash?.index ? [text.slice(0, dash.index), text.slice(dash.index + dash[0].length)] : [text, ''];
  return boldTitle(text) ?? (parts as [string, string]);
}

function offerOf(choice: WrittenOption): Offer {
  let isMarked = false;
  let reason: string | undefined;
  const unmarked = (text: string): string => {
    const mark = MARK.exec(withoutCode(text));
    if (!mark) return text;
    const end = mark.index + mark[0].length;
    isMarked = true;
    reason =
      mark[2] &&
      text
        .slice(mark.index, end)
        .replace(/^[^:,;–—-]*. /, '')
        .replace(/[)\]）][*_]{0,2}$/, '');
    const [before, rest] = [text.slice(0, mark.index).trimEnd(), text.slice(end)];
    if (/\b(?:than|unlike|see|vs\.?) (?:option )?\S+$/i.test(before.slice(-60)))
      throw doubt(choice.at, 'has a recommendation that may be for another option');
    return (before ? before + rest : rest.replace(/^:/, '')).trim();
  };
  const text = unmarked(choice.text);
  const [label, rest] = labelAndRest(text).map(plain) as [string, string];
  const details = choice.details.map(unmarked);
  return { ...choice, text: plain(text), details, label, description: described([rest, ...details]), isMarked, reason };
}

function described(parts: string[]): string | undefined {
  const said = parts.filter(Boolean);
  const joined = said.map((part, index) => (index === said.length - 1 || /[.!:;,。]$/.test(part) ? part : `${part}.`));
  return joined.join(' ') || undefined;
}

function refuseGaps(choices: WrittenOption[]): void {
  const isNumbered = /^\d/.test(choices[0]?.key ?? '');
  // Markdown numbers "1. 1. 1." by itself.
  if (choices.every(({ key }) => key === undefined) || choices.every(({ key }) => key === '1')) return;
  for (const [index, choice] of choices.entries()) {
    const expected = isNumbered ? `${index + 1}` : String.fromCharCode(97 + index);
    if (choice.key === expected || (index > 0 && index === choices.length - 1 && isTyped(choice))) continue;
    const isAgain = choice.key === choices[0]?.key && index > 0;
    throw doubt(choice.at, isAgain ? 'starts the options again' : `is not option ${expected.toUpperCase()}`);
  }
}

/** `typed` are the options that stand for the user's own answer. */
export function offersOf(choices: WrittenOption[]): { offers: Offer[]; typed: WrittenOption[] } {
  refuseGaps(choices);
  if (choices.length === 1 && choices[0]) throw doubt(choices[0].at, 'is a lone option, or else a remark');
  const offers: Offer[] = [];
  let repeats = 0;
  for (const offer of choices.filter((choice) => !isTyped(choice)).map(offerOf)) {
    if (offer.label === '') throw doubt(offer.at, 'is an option with no words');
    if (/^\[x\] /i.test(offer.label)) throw doubt(offer.at, 'is already ticked');
    const isBare = offer.key === undefined && !offer.isMarked && !offer.description && !offer.blocks;
    if (!isBare || !offers.some(({ text }) => sameText(text, offer.text))) offers.push(offer);
    else if (++repeats > 1) throw doubt(offer.at, 'starts the options again');
  }
  if (offers.length > LIMITS.options) throw tooMany();
  // "Yes - always" and "Yes - for admins" differ only after the dash.
  const isAmbiguous = new Set(offers.map(({ label }) => label.toLowerCase())).size < offers.length;
  const whole = (offer: Offer): Offer => ({ ...offer, label: offer.text, description: described(offer.details) });
  return { offers: isAmbiguous ? offers.map(whole) : offers, typed: choices.filter(isTyped) };
}
