// A list's overview: each open topic with the answer that accepting them all would record, and the keys that change one.
// The page and the inbox both work it out here, so that what is recorded is what was shown.
import { choiceText } from '../core/choiceText';
import { isMet } from '../core/condition';
import type { ListView, OverviewRow, Reply } from '../protocol/panel';
import type { Draft } from '../protocol/panelMessages';
import { answerOf, formOf, isForOtherWording, isPicked, selectingRow, type Form } from './draft';
import type { Focus, Key } from './keys';

const LONG_LIST = 6;

export interface Line {
  row: OverviewRow;
  form: Form;
  reply?: Reply;
  recommended: boolean;
  /** Whether its options can be picked here. */
  editable: boolean;
  /** Why it has no reply. */
  lack?: string;
  /** The answers above it rule it out. */
  ruledOut?: boolean;
}

export interface Overview {
  lines: Line[];
  answers: { id: string; wording: string; reply: Reply }[];
  /** How many topics would stay open. */
  left: number;
  /** Differs whenever accepting would record something else. */
  digest: string;
}

function lineOf(row: OverviewRow, draft: Draft, leader: Line | undefined): Line {
  const form = formOf(row, draft);
  const without = (lack: string, editable: boolean = false): Line => ({
    row,
    form,
    lack,
    editable,
    recommended: false,
  });
  if (row.when && leader) {
    const { reply, ruledOut } = leader;
    if (ruledOut || (reply && !isMet(row.when, reply.picks, reply.text, leader.row.rank === true)))
      return { ...without('Does not apply'), ruledOut: true };
    if (!reply) return without('Depends on an answer above');
  }
  if (row.barred) return without(row.barred);
  // The overview shows neither what was reworded nor a note that has yet to be sent.
  if (isForOtherWording(draft, row.wording)) return without('Reworded since you chose');
  if (draft.note?.trim()) return without('Has a note that you have not sent');
  const editable = !row.rank && row.options.length > 0;
  const reply = answerOf(form, row);
  // The order in which options were sent advises nothing.
  const isUnranked = row.rank && !draft.picks && row.recommendation === undefined;
  if (typeof reply === 'string' || isUnranked) return without('Needs your answer', editable);
  const isPreset = reply.text === undefined && reply.picks.join('\n') === row.preset.picks.join('\n');
  return { row, form, reply, editable, recommended: isPreset && row.recommendation !== undefined };
}

export function overviewOf(rows: OverviewRow[], draftOf: (row: OverviewRow) => Draft = ({ draft }) => draft): Overview {
  const lines: Line[] = [];
  for (const row of rows)
    lines.push(lineOf(row, draftOf(row), row.when && lines.find((line) => line.row.topic === row.when?.topic)));
  const answers = lines.flatMap(({ row: { id, wording }, reply }) => (reply ? { id, wording, reply } : []));
  const left = lines.filter(({ reply, ruledOut }) => !reply && !ruledOut).length;
  return { lines, answers, left, digest: JSON.stringify(answers) };
}

/** Whether the list is long enough to have its overview at hand, and not only in the menu. */
export function offersOverview({ topics, overview }: ListView<unknown>): boolean {
  return topics.length >= LONG_LIST && overview.length > 1;
}

export function isAllRecommended({ lines }: Overview): boolean {
  return lines.every(({ reply, recommended }) => recommended || !reply);
}

export function overviewTitle(overview: Overview): string {
  return isAllRecommended(overview) && overview.answers.length > 0
    ? 'Accept these recommendations?'
    : 'Accept these answers?';
}

export function leftText({ left }: Overview): string {
  return `${left === 1 ? '1 other topic needs' : `${left} other topics need`} an answer of your own.`;
}

/** A line's answer in words. */
export function replyText({ row, reply }: Line): string {
  return reply ? choiceText(row, reply) : '';
}

export function ruleText({ row, reply }: Line): string {
  return reply?.standing ? `Kept as a rule for ${row.ruleFor}` : '';
}

export function picking({ row, form }: Line, option: number): Draft {
  return { ...selectingRow(form, row, option), wording: row.wording };
}

/**
 * The focus is the index of a line, or on the buttons. Enter on a line goes to the next, so that "2, Enter"
 * out of habit accepts nothing.
 */
export function effectInOverview(
  { name, digit }: Key,
  { lines }: Overview,
  focus: Focus,
): { focus: Focus; option?: number } | undefined {
  const stops: Focus[] = [...lines.flatMap(({ editable }, index) => (editable ? index : [])), 'control'];
  const line = typeof focus === 'number' ? lines[focus] : undefined;
  const by = { ArrowUp: -1, ArrowDown: 1, ...(line && { Enter: 1 }) }[name];
  if (by !== undefined) return { focus: stops.at((stops.indexOf(focus) + by) % stops.length) ?? 'control' };
  if (!line?.editable) return undefined;
  const { row, form } = line;
  if (digit !== undefined) return { focus, option: row.options[digit - 1] && digit - 1 };
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[name];
  if (sideways === undefined || row.multiSelect) return undefined;
  const picked = row.options.findIndex(({ key }) => isPicked(form, row, key));
  return { focus, option: picked < 0 ? 0 : (picked + sideways + row.options.length) % row.options.length };
}
