// A draft holds only what the user has entered. The form is that draft over the topic's defaults, so a default
// follows the topic and a choice stays. Selecting never erases typed text.
import type { Offering, Reply, TopicView } from '../protocol/panel';
import type { Draft } from '../protocol/panelMessages';

export type Form = Required<Omit<Draft, 'labels' | 'wording'>>;
export type Box = 'own' | 'rationale' | 'note';

export const FIELD_OF = { own: 'text', rationale: 'rationale', note: 'note' } as const;

export function hasText(draft: Draft | undefined): boolean {
  return Boolean(draft?.text || draft?.rationale || draft?.note);
}

/** Whether keys would mean something else than on an untouched form. */
export function isTouched(draft: Draft): boolean {
  return hasText(draft) || Boolean(draft.discussing) || draft.picks !== undefined || draft.standing !== undefined;
}

/** The toggle shows once there is a rule to speak of. Until then its key offers it. */
export function showsRule({ preset, answered }: Offering, draft: Draft): boolean {
  return preset.standing === true || answered === true || draft.standing !== undefined;
}

/** What to say if the selection goes against a rule, since agents would then be told both. */
export function ruleWarning(precedents: TopicView['precedents'], { picks, typing }: Form): string | undefined {
  const rule = precedents.find(({ outlasts }) => outlasts);
  const differs = typing || (picks.length > 0 && picks.toSorted().join() !== rule?.picks?.toSorted().join());
  return rule && differs ? `The rule “${rule.answer}” still stands after this. Retire it in History.` : undefined;
}

export function isForOtherWording(draft: Draft | undefined, wording: string): boolean {
  return (draft?.wording ?? wording) !== wording;
}

/** A ranking holds every option once. One that has come since goes last. */
function standingOrder({ options, preset }: Offering, draft: Draft): string[] {
  const keys = options.map(({ key }) => key);
  return [...new Set([...(draft.picks ?? []), ...preset.picks, ...keys])].filter((key) => keys.includes(key));
}

/** A pick lapses if a rewording has removed or relabelled its option. */
function standingPicks({ options, multiSelect, preset, noteOption, answered }: Offering, draft: Draft): string[] {
  // A note on a sign-off says what is missing, unless the user has chosen to approve.
  const byDefault = noteOption !== undefined && !answered && draft.rationale?.trim() ? [noteOption] : preset.picks;
  const picks = (draft.picks ?? byDefault).filter((pick) =>
    options.some(({ key, label }) => key === pick && (draft.labels?.includes(label) ?? true)),
  );
  return multiSelect ? picks : picks.slice(0, 1);
}

export function formOf(topic: Offering, draft: Draft = {}): Form {
  const { preset } = topic;
  const selection = {
    picks: (topic.rank ? standingOrder : standingPicks)(topic, draft),
    typing: (draft.typing ?? preset.typing) && topic.allowCustom,
    text: draft.text ?? preset.text,
  };
  // The rationale on record argues for the answer on record, and for no other.
  const isAsPreset = JSON.stringify(choiceOf(selection, topic)) === JSON.stringify(choiceOf(preset, topic));
  return {
    ...selection,
    rationale: draft.rationale ?? (isAsPreset ? preset.rationale : ''),
    standing: topic.ruleFor !== undefined && (draft.standing ?? preset.standing ?? false),
    discussing: draft.discussing === true && !topic.closed,
    note: draft.note ?? '',
  };
}

type Selection = Pick<Form, 'picks' | 'typing' | 'text'>;

export function isPicked({ picks, typing }: Selection, { multiSelect }: Offering, key: string): boolean {
  return picks.includes(key) && (multiSelect || !typing);
}

function choiceOf(selection: Selection, topic: Offering): Omit<Reply, 'rationale'> {
  const keys = topic.rank ? selection.picks : topic.options.map(({ key }) => key);
  return {
    picks: keys.filter((key) => isPicked(selection, topic, key)),
    text: (selection.typing && selection.text.trim()) || undefined,
  };
}

/** The options in the order in which they are drawn. */
export function rowsOf<Option extends { key: string }>(
  { picks }: Form,
  topic: { options: Option[]; rank?: boolean },
): Option[] {
  return topic.rank ? picks.flatMap((pick) => topic.options.filter(({ key }) => key === pick)) : topic.options;
}

/** The answer that a form amounts to, or what it still lacks. */
export function answerOf(form: Form, topic: Offering): Reply | string {
  const { picks, text } = choiceOf(form, topic);
  if (picks.length > 0 || text !== undefined)
    return { picks, text, rationale: form.rationale, standing: form.standing };
  return form.typing ? 'Type your answer first.' : 'Choose an option first.';
}

// Each of these gives the edit that a gesture makes to the draft.

/** Selecting is answering, so it puts the Discuss box away. Its note is kept. */
export function selecting({ options }: Offering, picks: string[], typing: boolean): Draft {
  const labels = options.flatMap(({ key, label }) => (picks.includes(key) ? label : []));
  return { picks, labels, typing, discussing: false };
}

export function selectingOwn(form: Form, topic: Offering): Draft {
  return selecting(topic, topic.multiSelect || topic.rank ? form.picks : [], true);
}

/** The rows are the options, and after them "Your own answer". In a multi-select, a row is ticked or unticked. */
export function selectingRow(form: Form, topic: Offering, row: number): Draft {
  const key = topic.options[row]?.key;
  if (topic.rank) return selecting(topic, form.picks, key === undefined && !form.typing);
  if (!topic.multiSelect) return key === undefined ? selectingOwn(form, topic) : selecting(topic, [key], false);
  if (key === undefined) return selecting(topic, form.picks, !form.typing);
  const others = form.picks.filter((pick) => pick !== key);
  return selecting(topic, others.length < form.picks.length ? others : [...others, key], form.typing);
}

/** Moves a row of a ranking to another place. */
export function moving({ picks }: Form, topic: Offering, from: number, to: number): Draft {
  const others = picks.filter((_key, place) => place !== from);
  return selecting(topic, [...others.slice(0, to), ...picks.slice(from, from + 1), ...others.slice(to)], false);
}

/** Opens the Discuss box with a passage quoted in it. */
export function quoting({ note }: Form, passage: string): Draft {
  const quote = passage
    .trim()
    .replace(/\n\s*\n/g, '\n')
    .replace(/^/gm, '> ');
  return { discussing: true, note: `${[note.trim(), quote].filter(Boolean).join('\n\n')}\n\n` };
}

export function writing(form: Form, topic: Offering, box: Box, text: string): Draft {
  if (box === 'own') return { ...selectingOwn(form, topic), text };
  // In a talk the box is there before the user has asked for it.
  if (box === 'note') return { note: text, ...(topic.talking && { discussing: true }) };
  // A rationale argues for what is selected, so that stays. On a sign-off it is a note, which moves the default.
  const pinned = topic.noteOption === undefined ? selecting(topic, form.picks, form.typing) : { discussing: false };
  return { ...pinned, rationale: text };
}
