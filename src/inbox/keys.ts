// What each key does on a form, for whatever draws one. Nothing here reads, writes or draws.
import type { Offering } from '../protocol/panel';
import type { Draft } from '../protocol/panelMessages';
import {
  FIELD_OF,
  formOf,
  isPicked,
  moving,
  selecting,
  selectingOwn,
  selectingRow,
  writing,
  type Box,
  type Form,
} from './draft';

/** Digits and the words that follow within this long are one text, as in "2 days". */
const SAME_TEXT_MS = 2000;
/** Two digits this close together are a number. Correcting a pick takes longer, since it is seen first. */
const SAME_NUMBER_MS = 500;

/** Toggles whether the answer is kept as a rule. Any key without a modifier may begin a typed answer. */
export const RULE_CHORD = 'Alt+r';

/** A row, a text box, a button or link that has its own use for Enter, or none of these. */
export type Focus = number | Box | 'control' | 'page';

export interface Key {
  /** As in a browser's `KeyboardEvent.key`. */
  name: string;
  /** What it would put into a text box. */
  text?: string;
  /** The digit on the key, also on layouts where typing it takes Shift. */
  digit?: number;
  repeat?: boolean;
  /** In milliseconds, on the screen's clock. */
  at: number;
}

/** Digits that have selected something, and may yet turn out to be the start of a text. */
export interface Digits {
  text: string;
  at: number;
  before: Draft;
}

export interface Situation {
  topic: Offering;
  draft: Draft;
  focus: Focus;
  digits?: Digits;
}

export interface Effect {
  edit?: Draft;
  focus?: Focus;
  digits?: Digits;
  /** The digits that had selected something, and have now become text. */
  retyped?: string;
  action?: 'confirm' | 'sendNote' | 'cancel';
}

/** Not the one that starts a new line. */
export function isEnter({ name, text }: Key): boolean {
  return name === 'Enter' && text === undefined;
}

export function isBox(focus: Focus): focus is Box {
  return Object.hasOwn(FIELD_OF, focus);
}

/** The digit that selects "Your own answer": the one after the options, or 0 where they take them all. */
export function ownDigit({ options }: Offering): number {
  return options.length < 9 ? options.length + 1 : 0;
}

/** Where the focus starts. In a talk that is never the box for an answer, where the next remark would land. */
export function leadOf(form: Form, topic: Offering): number | Box | 'page' {
  if (form.discussing) return 'note';
  if (form.typing) return topic.talking ? 'page' : 'own';
  return Math.max(
    0,
    topic.options.findIndex(({ key }) => isPicked(form, topic, key)),
  );
}

/** Undefined for a key that the form leaves to the text box or the control that has the focus. */
export function effectOf(key: Key, situation: Situation): Effect | undefined {
  const { topic, draft, focus } = situation;
  const form = formOf(topic, draft);
  const digits = situation.digits && key.at - situation.digits.at < SAME_TEXT_MS ? situation.digits : undefined;
  if (key.text !== undefined) return typed(key, key.text, form, { ...situation, digits });
  if (key.name === 'Enter') return focus === 'control' ? undefined : entered(form, situation);
  if (key.name === RULE_CHORD)
    return topic.ruleFor === undefined || key.repeat ? {} : { edit: { standing: !form.standing } };
  if (key.name === 'Escape') return escaped(form, situation);
  const [, modifier, arrow] = /^(\w+\+)?Arrow(Up|Down)$/.exec(key.name) ?? [];
  if (!arrow || typeof focus !== 'number') return undefined;
  const by = arrow === 'Up' ? -1 : 1;
  if (modifier) return topic.rank ? moved(form, topic, focus, focus + by) : undefined;
  const rows = topic.options.length + Number(topic.allowCustom);
  const row = (focus + by + rows) % rows;
  return { focus: row, edit: topic.multiSelect || topic.rank ? undefined : selectingRow(form, topic, row) };
}

function moved(form: Form, topic: Offering, from: number, to: number): Effect {
  const isPlace = (row: number): boolean => row >= 0 && row < topic.options.length;
  return isPlace(from) && isPlace(to) ? { edit: moving(form, topic, from, to), focus: to } : {};
}

/** What a text box would do with a key that it never got, its caret being at the end. */
export function effectInBox({ name, text }: Key, { topic, draft, focus }: Situation): Effect | undefined {
  if (!isBox(focus)) return undefined;
  if (name === 'Tab' && focus === 'own') return { focus: 'rationale' };
  const form = formOf(topic, draft);
  const before = form[FIELD_OF[focus]];
  if (name === 'Backspace') return { edit: writing(form, topic, focus, [...before].slice(0, -1).join('')) };
  return text === undefined ? undefined : { edit: writing(form, topic, focus, before + text) };
}

function entered(form: Form, { topic, focus }: Situation): Effect {
  if (focus === 'own' && !form.typing) return { edit: selectingOwn(form, topic) };
  if (form.discussing || focus === 'note') return { action: 'sendNote' };
  if (focus === topic.options.length && form.typing && form.text.trim() === '') return { focus: 'own' };
  return { action: 'confirm' };
}

function escaped(form: Form, { topic, focus }: Situation): Effect {
  if (form.discussing) return { edit: { discussing: false }, focus: leadOf({ ...form, discussing: false }, topic) };
  if (!isBox(focus)) return { action: 'cancel' };
  if (topic.options.length === 0) return { focus: 'page' };
  const lead = leadOf(form, { ...topic, talking: false });
  return { focus: focus === 'own' || lead === 'own' ? topic.options.length : lead };
}

function typed({ digit, at }: Key, text: string, form: Form, situation: Situation): Effect | undefined {
  const { topic, draft, focus, digits } = situation;
  // Unless a word or a paste follows it, the digit that led into the box began the answer, as in "30" or "3.5".
  // So did a letter on that digit's key.
  const began = digits && (/^\P{L}$/u.test(text) || /\p{L}/u.test(digits.text));
  if (isBox(focus)) return focus === 'own' && began ? startText(text, situation) : undefined;
  // A digit may begin a note as well as a letter, and selecting would make an answer of the rest.
  if (form.discussing && text.trim() !== '') return { edit: { note: joined(form.note, text) }, focus: 'note' };
  const isNumber = digit !== undefined && digits && at - digits.at < SAME_NUMBER_MS;
  if (isNumber && (topic.allowCustom || topic.options.length > 9) && !topic.multiSelect)
    return startText(text, situation);
  const longer = { text: (digits?.text ?? '') + text, at, before: digits?.before ?? draft };
  if (digit !== undefined && digit >= 1 && digit <= topic.options.length) {
    const movesRow = topic.rank && typeof focus === 'number' && focus < topic.options.length;
    const edit = movesRow ? moving(form, topic, focus, digit - 1) : selectingRow(form, topic, digit - 1);
    return { edit, focus: digit - 1, digits: longer };
  }
  if (digit === ownDigit(topic) && topic.allowCustom && topic.options.length > 0)
    return { edit: selectingOwn(form, topic), focus: 'own', digits: longer };
  if (text.trim() !== '') return startText(text, situation);
  if (text !== ' ' || typeof focus !== 'number') return undefined;
  if (digits) return { digits: longer };
  // Space on the selected radio must not turn a default into a pick.
  const key = topic.options[focus]?.key;
  if (!topic.multiSelect && key !== undefined && isPicked(form, topic, key)) return { edit: { discussing: false } };
  return { edit: selectingRow(form, topic, focus) };
}

function joined(kept: string, words: string): string {
  return /\S$/.test(kept) ? `${kept} ${words}` : kept + words;
}

/** Words that are typed outside a box are the user's answer, so they never leave a default to be confirmed. */
function startText(text: string, { topic, draft, digits }: Situation): Effect {
  const before = digits?.before ?? draft;
  const form = formOf(topic, before);
  const { noteOption, options, allowCustom } = topic;
  // In the middle of a talk they are the next remark, which must never be taken for an answer.
  if (topic.talking) {
    const undone = digits && selecting(topic, form.picks, form.typing);
    return {
      edit: { ...undone, discussing: true, note: joined(form.note, (digits?.text ?? '') + text) },
      focus: 'note',
    };
  }
  const choseNoteOption = digits?.text === String(options.findIndex(({ key }) => key === noteOption) + 1);
  const words = choseNoteOption && /\p{L}/u.test(text) ? text : (digits?.text ?? '') + text;
  const chosen = before.picks || topic.rank || (topic.answered && topic.multiSelect) ? form.picks : [];
  if (allowCustom) {
    const edit = writing({ ...form, picks: chosen }, topic, 'own', joined(form.text, words));
    return { edit, focus: 'own', retyped: digits?.text.trim() };
  }
  // Whether the digit was a pick or a word is unclear, and the pick before it is what the user saw go.
  const selection = selecting(
    topic,
    noteOption !== undefined ? [noteOption] : digits && !topic.multiSelect && !topic.rank ? [] : chosen,
    false,
  );
  const { rationale } = formOf(topic, { ...before, ...selection });
  return { edit: { ...selection, rationale: joined(rationale, words) }, focus: 'rationale' };
}
