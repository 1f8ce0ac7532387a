// What is drawn of a list as a whole, and of the others that are open.
import colours from 'picocolors';
import { isPicked } from '../../inbox/draft';
import { leftText, overviewTitle, replyText, ruleText, type Overview } from '../../inbox/overview';
import { summaryTitle, summaryTopics, whereKept } from '../../inbox/summary';
import type { ListView, Origin, QueueItem, Shown, TopicStatus } from '../../protocol/panel';
import type { Changes } from './changes';
import { rowId, type Spot } from './controls';
import { codeLines } from './markdown';
import { ALERT, clip, flow, hang, item, plain, pointer, spaced, widthOf, withCode, wrap } from './text';

const { bold, cyan, dim, green, magenta } = colours;
const LONGEST_CHIP = 22;

type List = ListView<Shown>;

export const STATUS_MARKS: Record<TopicStatus, string> = { open: dim('○'), answered: green('✓'), closed: dim('–') };

function originText({ branch, folder, left }: Origin): string {
  return plain([branch, folder].filter(Boolean).join(' in ') + (left ? ' · not checked out' : ''));
}

/** One line of topics, around the one on screen. */
function topicStrip({ topics, topic }: List, width: number): string {
  const chips = topics.map(({ id, label, status }) => {
    const name = clip(withCode(label), Math.min(LONGEST_CHIP, width - 8), 'middle');
    if (id !== topic?.id) return `${STATUS_MARKS[status]} ${dim(name)}`;
    return `${status === 'open' ? cyan('●') : STATUS_MARKS[status]} ${bold(colours.underline(name))}`;
  });
  const strip = (from: number, to: number): string =>
    [...(from > 0 ? [dim('‹')] : []), ...chips.slice(from, to), ...(to < chips.length ? [dim('›')] : [])].join('  ');
  let from = Math.max(
    0,
    topics.findIndex(({ id }) => id === topic?.id),
  );
  let to = from + 1;
  for (let size = 0; size < to - from;) {
    size = to - from;
    if (to < chips.length && widthOf(strip(from, to + 1)) <= width) to++;
    if (from > 0 && widthOf(strip(from - 1, to)) <= width) from--;
  }
  return strip(from, to);
}

/** With `brief`, for a low terminal, it is two lines. */
export function headerLines(list: List, queue: QueueItem[], width: number, brief: boolean): string[] {
  const { topics, topic, origin } = list;
  const hasStrip = topics.length > 1 && topic !== undefined;
  const position = hasStrip ? `  ${topics.findIndex(({ id }) => id === topic.id) + 1} of ${topics.length}` : '';
  const heldUp = queue.some(({ waiting }) => waiting);
  const count = brief && queue.length > 0 ? `  +${queue.length} open` : '';
  const title = bold(clip(withCode(list.title), width - position.length - count.length, 'middle')) + dim(position);
  const presence = [plain(list.presence), origin && originText(origin)].filter(Boolean).join(' · ');
  const lines = wrap((list.waiting ? magenta : dim)(presence), width);
  if (brief) return [title + (heldUp ? magenta : dim)(count), clip(lines.join(' '), width)];
  const others =
    queue.length > 0 ? [(heldUp ? magenta : dim)(`${queue.length} more open${heldUp ? ', an agent waits' : ''}`)] : [];
  const gap = ' '.repeat(Math.max(3, width - widthOf(title) - widthOf(others.join(''))));
  return [...flow([title, ...others], width, gap), ...(hasStrip ? [topicStrip(list, width)] : []), ...lines];
}

/** Where the list stands with its asker. */
export function bannerLines({ paused, handOver, alsoInDialog }: List, width: number): string[] {
  return spaced(
    alsoInDialog && wrap(dim(plain(alsoInDialog)), width),
    paused && item(ALERT, `${bold('Paused.')} Your answers are kept, and the rest stay open.`, width),
    handOver &&
      item(ALERT, `${bold('The agent has stopped waiting.')} This tells it to go on:\n${plain(handOver)}`, width),
  );
}

export function summaryLines(list: List, next: QueueItem | undefined, spot: Spot, width: number): string[] {
  const topics = summaryTopics(list);
  const { onRecord, offRecord } = whereKept(topics);
  return spaced(
    [bold(summaryTitle(topics))],
    topics.flatMap(({ id, list: key, question, status, outcome = '', rationale, rule }) =>
      item(
        `${pointer(spot === rowId(key + id))}${STATUS_MARKS[status]} `,
        `${dim(withCode(question))}\n${withCode(outcome)}${ruleLine(rule)}${whyLine(rationale)}`,
        width,
      ),
    ),
    [onRecord, offRecord].flatMap((sentence) => (sentence ? wrap(dim(sentence), width) : [])),
    next && item(dim('Next: '), withCode(next.title), width),
  );
}

function ruleLine(rule: string | undefined): string {
  return rule ? dim(`\n${plain(rule)}`) : '';
}

function whyLine(rationale: string | undefined): string {
  return rationale ? dim(`\nWhy: ${withCode(rationale)}`) : '';
}

/** The line with the focus shows all that can be picked. */
export function overviewLines(overview: Overview, spot: Spot, width: number): string[] {
  const rows = overview.lines.flatMap((line, index) => {
    const { row, form, reply, recommended, lack = '' } = line;
    const choice = reply ? withCode(replyText(line)) + (recommended ? '' : dim(' (Your choice)')) : dim(lack);
    const picks = row.options.map(
      ({ key, label }, place) =>
        `${isPicked(form, row, key) ? green('(•)') : dim('( )')} ${dim(String(place + 1))} ${withCode(label)}`,
    );
    const text = [dim(withCode(row.question)), ...(spot === index ? picks : [choice])].join('\n');
    return item(
      `${pointer(spot === index)}${reply ? '→' : STATUS_MARKS[line.ruledOut ? 'closed' : 'open']} `,
      text + ruleLine(ruleText(line)) + whyLine(reply?.rationale),
      width,
    );
  });
  return spaced(
    wrap(bold(overviewTitle(overview)), width),
    rows,
    overview.left > 0 && wrap(dim(leftText(overview)), width),
  );
}

export function queueLines(queue: QueueItem[], spot: Spot, width: number): string[] {
  const rows = queue.flatMap(({ key, title, detail, branch, heading, waiting }, index) => {
    const group =
      heading && [plain(heading.asker), originText({ ...heading, left: false })].filter(Boolean).join(' · ');
    const facts = plain([detail, branch].filter(Boolean).join(' · '));
    const texts = [withCode(title), ...(facts ? [(waiting ? magenta : dim)(facts)] : [])];
    return [
      ...(group ? [...(index > 0 ? [''] : []), ...wrap(cyan(group), width)] : []),
      ...hang(pointer(spot === rowId(key)), wrap(texts.join('\n'), width - 2)),
    ];
  });
  return spaced([bold('Also open')], rows);
}

const drawnChanges = new WeakMap<Changes, { width: number; lines: string[] }>();

export function changesLines(changes: Changes | undefined, width: number): string[] {
  if (!changes) return [dim('Reading the changes…')];
  const drawn = drawnChanges.get(changes);
  if (drawn?.width === width) return drawn.lines;
  const files = changes.files.map(({ name, diff }) => [
    ...wrap(bold(plain(name)), width),
    ...codeLines(diff, width, 'diff'),
  ]);
  const lines = spaced(wrap(plain(changes.caption), width), ...files);
  drawnChanges.set(changes, { width, lines });
  return lines;
}

export function emptyLines(project: string, width: number): string[] {
  return spaced(
    [bold('Nothing to decide')],
    wrap(`When a coding agent in ${plain(project)} needs your judgement, its questions appear here.`, width),
    wrap(dim('While this runs, agents know that you are here. To connect one, run "decision-panel setup".'), width),
  );
}
