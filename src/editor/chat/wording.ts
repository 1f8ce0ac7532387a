// A question as the chat shows it. A click vouches for the whole wording, so nothing of it is cut or left out.
import { detailsOf } from '../../core/option';
import type { Packet } from '../../core/packet';
import { ownContext, wordingOf } from '../../core/question';
import { escapeAroundCode, escapeMarkdown, oneLine } from '../../util/text';
import { MENTION } from './handOver';
import type { Thread } from './threads';

/** A longer label is cut on its button, so it is first shown whole. */
export const BUTTON_LENGTH = 80;
const WORDING_LENGTH = 2500;
const TITLE_LENGTH = 300;
const MOST_MARKED = 5;
const CODE_OR_BOLD = /(?<=^|[\s(])(`[^`$]+`|\*\*\w[^*`]*\w\*\*)(?=$|[\s).,;:!?])/;

/** One line that stays text, but for its `code`. Even in code, the chat may take `$(name)` for an icon. */
function withCode(text: string, maxLength?: number): string {
  return (text.includes('$') ? escapeMarkdown : escapeAroundCode)(oneLine(text, maxLength));
}

/** A context is Markdown. Its code and bold words are kept, and all else stays text. */
function contextAsMarkdown(context: string): string {
  const parts = oneLine(context).split(CODE_OR_BOLD);
  return parts
    .map((part, index) => {
      if (index % 2 === 0) return escapeMarkdown(part);
      return part.startsWith('`') ? part : `**${escapeMarkdown(part.slice(2, -2))}**`;
    })
    .join('');
}

/** Two questions can differ in nothing but their list, context, files or asker. */
function headOf(packet: Packet, task: string | undefined = packet.task): string {
  const { title, files, askedBy, collection } = packet;
  const place = [collection?.title, collection?.label].filter((name) => name && name !== title).join(' · ');
  const origin = [
    files.length > 0 && `${files.length > 1 ? 'Files' : 'File'}: ${files.join(', ')}`,
    task && `task ${task}`,
    askedBy && askedBy !== MENTION && `from ${askedBy}`,
  ];
  return [
    `${place && `${withCode(place)}  \n`}**${withCode(title)}**`,
    contextAsMarkdown(ownContext(packet) ?? ''),
    withCode(origin.filter(Boolean).join(' · ')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function needsNumbers({ options }: Packet): boolean {
  return options.some(({ label }) => oneLine(label).length > BUTTON_LENGTH);
}

/** What the buttons cannot say themselves. For a simple question that is nothing. */
export function optionsAsMarkdown(packet: Packet): string {
  const { options, recommendation, recommendationReason: reason } = packet;
  const numbered = needsNumbers(packet);
  const listed = numbered || options.some((option) => detailsOf(option).length > 0) ? options : [];
  const items = listed.map((option, index) => {
    const details = withCode(detailsOf(option).join(' · '));
    return `${numbered ? `${index + 1}.` : '-'} **${withCode(option.label)}**${details && ` — ${details}`}`;
  });
  const recommended = options.find(({ key }) => key === recommendation);
  const lead = recommended ? `Why ${withCode(recommended.label, BUTTON_LENGTH)} is recommended` : 'The agent remarks';
  return [items.join('\n'), reason && `${lead}: ${withCode(reason)}`].filter(Boolean).join('\n\n');
}

/** Buttons can neither tick, nor order, nor show a preview or that a rule is proposed. */
export function needsPanel({ multiSelect, rank, standing, options }: Packet): boolean {
  return multiSelect || rank || standing || options.some(({ preview }) => preview);
}

export function fitsInChat(packet: Packet): boolean {
  return headOf(packet).length + optionsAsMarkdown(packet).length <= WORDING_LENGTH;
}

/** The question above its options, with a word of warning if the thread last showed it otherwise. */
export function questionAsMarkdown(packet: Packet, thread: Thread | undefined, taskTitle?: string): string {
  const shown = packet.state === 'open' && thread?.decisionId === packet.id ? thread.wording : undefined;
  const reworded = shown !== undefined && shown !== wordingOf(packet);
  const head = fitsInChat(packet)
    ? headOf(packet, taskTitle && oneLine(taskTitle, TITLE_LENGTH))
    : `**${withCode(packet.title, TITLE_LENGTH)}**`;
  return `${reworded ? '> This question was reworded since the last reply.\n\n' : ''}${head}`;
}

/** The chat cannot change a button once it is drawn, so the response that follows a click shows which it was. */
export function chosenAsMarkdown({ title, options, answer }: Packet): string {
  const others = options.filter(({ key }) => !answer?.picks.includes(key)).slice(0, MOST_MARKED);
  const marks = [
    `✓ **${withCode(answer?.label ?? '', TITLE_LENGTH)}**`,
    ...others.map(({ label }) => `○ ${withCode(label, BUTTON_LENGTH)}`),
  ];
  return `> ${withCode(title, TITLE_LENGTH)}  \n> ${marks.join(' \u2003')}\n\n`;
}
