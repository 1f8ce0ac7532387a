// The section for a pull request's description.
import type { Problem } from '../core/packet';
import { DECISIONS } from '../store/layout';
import { codeSpan } from '../util/code';
import { MERGE_CONFLICT } from '../util/json';
import { oneLine, plural } from '../util/text';
import type { Exportable } from './exportable';
import {
  blocks,
  bullets,
  decisionAsMarkdown,
  inline,
  removedAsMarkdown,
  ruleAsMarkdown,
  withoutHostActions,
} from './markdownExport';

const MOST_PROBLEMS = 10;
const ROUGH =
  'This shallow clone does not reach back to where the branch began, so some of these files may have changed on the base instead.';

/** Such as "Left out: 1 decision with an unsettled merge conflict." */
export function leftOutSentence(problems: Problem[]): string | undefined {
  const conflicted = problems.filter(({ cause }) => cause === MERGE_CONFLICT).length;
  const folders = problems.filter(({ file }) => !file.includes('/')).length;
  const unreadable = problems.length - conflicted - folders;
  const kinds = [
    conflicted > 0 && `${plural(conflicted, 'decision')} with an unsettled merge conflict`,
    unreadable > 0 && `${plural(unreadable, 'decision')} that cannot be read`,
    folders > 0 && `${plural(folders, 'folder')} of decisions that cannot be read`,
  ];
  return problems.length > 0 ? `Left out: ${kinds.filter(Boolean).join(', and ')}.` : undefined;
}

function leftOutNote(problems: Problem[]): string | undefined {
  const sentence = leftOutSentence(problems);
  if (!sentence) return undefined;
  const named = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ file, cause }) => `${codeSpan(oneLine(`${DECISIONS}/${file}`))} ${inline(oneLine(cause, 300))}`);
  const more = problems.length - named.length;
  const note = blocks(`**${sentence}**`, bullets([...named, more > 0 && `and ${more} more`]));
  return withoutHostActions(note).replace(/^/gm, '> ');
}

export function sectionAsMarkdown({ all, packets, onBase, removed, rules, leftOut, isRough }: Exportable): string {
  return `${blocks(
    '## Decisions',
    leftOutNote(leftOut) ?? (packets.length + removed.length === 0 && 'No decisions were recorded.'),
    packets.map((packet) => decisionAsMarkdown(all, packet, onBase.get(packet.id))).join('\n\n'),
    removed.length > 0 && '## Decisions that this removes',
    removedAsMarkdown(removed),
    rules.length > 0 && '## Earlier rules for the files that this changes',
    rules.length > 0 && isRough && ROUGH,
    rules.map(({ rule, files }) => ruleAsMarkdown(rule, files)).join('\n\n'),
  )}\n`;
}
