// One topic: what is asked, and its form or its outcome.
import colours from 'picocolors';
import {
  FIELD_OF,
  isForOtherWording,
  isPicked,
  rowsOf,
  ruleWarning,
  showsRule,
  type Box,
  type Form,
} from '../../inbox/draft';
import { ownDigit } from '../../inbox/keys';
import type { OptionView, RemarkView, TopicContent } from '../../protocol/panel';
import type { AsidesView } from './asides';
import { STATUS_MARKS } from './drawList';
import { markdownLines } from './markdown';
import type { Page } from './page';
import { ALERT, hang, item, plain, pointer, spaced, widthOf, withCode, withoutCursor, wrap } from './text';
import { boxLines } from './textBox';

const { bold, dim, green } = colours;

export function questionLines({ task, question }: TopicContent, width: number): string[] {
  return [...(task ? wrap(dim(`Task: ${withCode(task)}`), width) : []), ...wrap(bold(withCode(question)), width)];
}

function turnLines({ by, text, fromAgent, changes }: RemarkView, width: number): string[] {
  if (!fromAgent) return item(dim('Note: '), withCode(text), width);
  const said = [
    ...markdownLines(text, width - 2),
    ...changes.flatMap((change) => item(green('+ '), withCode(change), width - 2)),
  ];
  return [dim(`${plain(by)}:`), ...hang('  ', said)];
}

function previewLines({ spot }: Page, topic: TopicContent, form: Form, width: number): string[] {
  const focused = typeof spot === 'number' ? rowsOf(form, topic)[spot]?.key : undefined;
  const index = topic.options.findIndex(({ key }) => key === (focused ?? form.picks[0]));
  const [option, preview] = [topic.options[index], topic.previews[index]];
  return option && preview
    ? [...wrap(dim(`Preview: ${withCode(option.label)}`), width), ...markdownLines(preview, width)]
    : [];
}

/** All that stands between the context and the form. */
export function remarkLines(topic: TopicContent, width: number): string[] {
  const { files, recommendationReason: reason, options, thread, kind, editing } = topic;
  return spaced(
    files.length > 0 && item(dim('Files: '), plain(files.join(', ')), width),
    reason && !options.some(({ recommended }) => recommended) && wrap(`The agent says: ${withCode(reason)}`, width),
    ...thread.map((remark) => turnLines(remark, width)),
    kind === 'input' &&
      editing &&
      item(ALERT, 'Your answer is saved in a file that gets committed. Do not enter secrets.', width),
  );
}

function rowLead({ multiSelect }: TopicContent, digit: number | undefined, checked: boolean, mark: string): string {
  const box = multiSelect ? (checked ? '[x]' : '[ ]') : checked ? '(•)' : '( )';
  return `${mark}${checked ? green(box) : dim(box)} ${dim(String(digit ?? ' '))} `;
}

/** A box has the cursor at its caret, so its pointer does without. */
function boxMark(focused: boolean): string {
  return withoutCursor(pointer(focused));
}

function box({ spot, caret }: Page, form: Form, name: Box, lead: string, placeholder: string, width: number): string[] {
  const text = form[FIELD_OF[name]];
  const at = spot === name ? Math.min(caret, text.length) : undefined;
  return hang(lead, boxLines(text, placeholder, width - widthOf(lead), at));
}

function choiceLines(page: Page, topic: TopicContent, form: Form, width: number): string[] {
  const { options, allowCustom, multiSelect, rank, recommendationReason: reason } = topic;
  const { spot } = page;
  const row = ({ key, label, recommended, details, file, mark }: OptionView, index: number): string[] => {
    const checked = isPicked(form, topic, key);
    const lead = rank
      ? `${pointer(spot === index)}${form.typing ? dim(' –') : bold(`${index + 1}.`)} `
      : rowLead(topic, index < 9 ? index + 1 : undefined, checked, pointer(spot === index));
    const wasLastTime = page.screen.view?.precedents.some(({ picks }) => picks?.includes(key));
    const tags = [wasLastTime && 'Last time', mark, recommended && mark !== 'Now recommended' && 'Recommended']
      .filter(Boolean)
      .join(', ');
    const title = (checked && !rank ? bold : String)(withCode(label)) + (tags && ` ${green(`(${tags})`)}`);
    const more = [...details, ...(recommended && reason ? [`Why: ${reason}`] : []), ...(file ? [file] : [])];
    const texts = [title, ...more.map((detail) => dim(withCode(detail)))];
    return hang(
      lead,
      texts.flatMap((text) => wrap(text, width - widthOf(lead))),
    );
  };
  const ownMark = spot === options.length ? pointer(true) : boxMark(spot === 'own');
  const ownLead = options.length > 0 ? rowLead(topic, ownDigit(topic), form.typing, ownMark) : ownMark;
  return [
    ...(multiSelect && options.length > 0 ? [dim('Pick one or more.')] : []),
    ...(rank ? wrap(dim('Best first. Move a row with Alt+↑↓ or a digit.'), width) : []),
    ...rowsOf(form, topic).flatMap(row),
    ...(allowCustom ? box(page, form, 'own', ownLead, 'Your own answer…', width) : []),
  ];
}

export function formLines(page: Page, topic: TopicContent, form: Form, width: number): string[] {
  const { spot, screen } = page;
  const changing = topic.status === 'answered' ? 'Changing the answer on record: ' : 'Answering a closed question. ';
  const aside = (text: string): string[] => item(ALERT, plain(text), width);
  const [name, placeholder] =
    topic.kind === 'approval' ? ['Note', 'for the agent (optional)'] : ['Rationale', 'optional'];
  const label = (own: Box, text: string): string => `${boxMark(spot === own)}${dim(`${text}:`)} `;
  const warning = ruleWarning(screen.view?.precedents ?? [], form);
  const noteHelp = 'What do you want to talk over? This is not an answer.';
  return spaced(
    topic.status !== 'open' && aside(changing + (topic.outcome ?? '')),
    isForOtherWording(screen.draft, topic.wording) && aside('This question was reworded after you made your choice.'),
    choiceLines(page, topic, form, width),
    previewLines(page, topic, form, width),
    topic.offRecord && !form.standing && [dim('Off the record.')],
    topic.talking &&
      !form.discussing &&
      wrap(dim(`Type to reply, or ${topic.options.length > 0 ? 'pick an' : 'Tab to your'} answer.`), width),
    !topic.allowCustom && form.text.trim() && aside(`A typed answer is no longer allowed. You had typed: ${form.text}`),
    box(page, form, 'rationale', label('rationale', name), placeholder, width),
    warning && aside(warning),
    topic.ruleFor !== undefined &&
      showsRule(topic, screen.draft) &&
      item(
        `  ${form.standing ? green('[x]') : dim('[ ]')} `,
        `Keep as a rule for ${plain(topic.ruleFor)} ${dim('(Ctrl+R)')}`,
        width,
      ),
    form.discussing && box(page, form, 'note', label('note', 'Discuss'), noteHelp, width),
  );
}

export function precedentLines(precedents: AsidesView['precedents'], width: number): string[] {
  const rows = precedents.flatMap(({ title, answer, branch, rule, record }) => {
    const where = record ? ` (ADR, ${record.status}: ${record.path})` : branch ? ` (on ${branch})` : '';
    return item(
      dim('• '),
      dim(withCode(`${title}${answer && ` → ${answer}`}${rule ? ' (a rule)' : ''}${where}`)),
      width,
    );
  });
  return rows.length > 0 ? [dim('Decided before'), ...rows] : [];
}

export function outcomeLines(topic: TopicContent, width: number): string[] {
  const { status, outcome = 'Not asked yet', rationale = topic.condition, answeredBy, offer } = topic;
  const { text = '', rationale: reason = '', note = '' } = topic.draft;
  const unsent = [text, reason, note].filter((typed) => !`${outcome} ${rationale}`.includes(typed.trim())).join('\n');
  const facts = [
    bold(withCode(outcome)),
    rationale && withCode(rationale),
    topic.rule && dim(plain(topic.rule)),
    answeredBy && dim(plain(answeredBy)),
  ];
  return spaced(
    item(`${STATUS_MARKS[status]} `, facts.filter(Boolean).join('\n'), width),
    unsent && wrap(dim(`Your unsent draft: ${plain(unsent)}`), width),
    offer !== undefined && item(ALERT, `The agent reports a different answer: ${bold(withCode(offer))}`, width),
  );
}
