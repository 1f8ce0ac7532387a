// Decisions as Markdown. Every text from a packet goes through `inline`, `paragraphs` or `fileList`, and so can only be read.
import type { Packet } from '../core/packet';
import { isRule } from '../core/rule';
import type { Decisions } from '../store/closed/decisionSet';
import { idOfKey } from '../store/closed/keys';
import { codeSpan } from '../util/code';
import { inertBlocks as paragraphs } from '../util/inertBlocks';
import { escapeText, inertLine as inline } from '../util/inertLine';
import { oneLine } from '../util/text';
import { attribution, closedDay, isChosen, outcomeText, recommendedOption, wentAgainstRecommendation } from './facts';
import { CYCLE_WARNING, lineageOf } from './lineage';
import { keepsAsRule, ruleMarkOf } from './ruleMarks';

export { inline, paragraphs };

const MOST_TOUCHED = 5;
/** The start of a mention, an e-mail address or an issue's number. Other escapes, and code, are matched so as to pass over them. */
const HOST_ACTION =
  /((?<![a-z0-9])\\@(?=[a-z0-9])|\\@(?=[\w-]{1,63}\.[a-z])|\\#(?=\d)|\bGH-(?=\d)|\/(?:issues|pull)\/(?=\d))|\\.|(`+)[^]*?(?<!`)\2(?!`)/gi;

export function blocks(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullets(items: (string | false | undefined)[]): string {
  return items.flatMap((item) => (item ? `- ${item}` : [])).join('\n');
}

/** A glob's stars are no emphasis. Such a name goes as code, unless it may hold a phrase that a code host acts on. */
function fileName(file: string): string {
  const name = oneLine(file);
  if (!/[*`~[]|\b_/.test(name)) return inline(name);
  return name.includes(' ') ? escapeText(name) : codeSpan(name);
}

function fileList(files: string[]): string {
  return files.map(fileName).join(', ');
}

/** What a decision is about. */
export function reachLine(packet: Packet): string | false {
  const { files } = packet;
  if (isRule(packet)) return `Rule for: ${files.length > 0 ? fileList(files) : 'the whole project'}`;
  return files.length > 0 && `Files: ${fileList(files)}`;
}

/** What a decision replaces and what replaced it, one sentence each. */
export function lineageLines(history: Decisions, packet: Packet, name: (other: Packet) => string): string[] {
  const { replaces, replacedBy, inCycle } = lineageOf(history, packet);
  const mention = (other: Packet): string => `${name(other)}: ${inline(outcomeText(other))}`;
  const before = (older: Packet): string => {
    if (packet.retired) return `Retires the rule ${name(older)}`;
    return keepsAsRule(older, packet) ? `Keeps ${name(older)} as a rule` : `Replaces ${mention(older)}`;
  };
  const after = (newer: Packet): string => {
    if (newer.retired) return `Retired by ${name(newer)}`;
    return keepsAsRule(packet, newer) ? `Kept as a rule by ${name(newer)}` : `Replaced by ${mention(newer)}`;
  };
  return [
    ...(replaces
      ? [replaces.packet ? before(replaces.packet) : `Replaces \`${idOfKey(replaces.id)}\`, which is missing`]
      : []),
    ...replacedBy.map(after),
    ...(inCycle ? [CYCLE_WARNING] : []),
  ];
}

/** Code hosts notify `@name`, and link or close "#12", after Markdown is rendered, where an escape no longer helps. */
export function withoutHostActions(markdown: string): string {
  return markdown.replace(HOST_ACTION, (whole, start?: string) => (start ? `${start}\u200b` : whole));
}

function entry(packet: Packet, mark: string | false | undefined, facts: (string | false | undefined)[]): string {
  const { id, title, answer, retired } = packet;
  const day = closedDay(packet);
  const lead = retired ? 'No longer a rule' : answer ? 'Answer' : 'No answer';
  return withoutHostActions(
    blocks(
      `### ${inline(title)}${mark ? ` (${mark})` : ''}`,
      `**${lead}:** ${inline(outcomeText(packet))}`,
      answer?.rationale && paragraphs(answer.rationale).replace(/(?<=^|\n)/g, '> '),
      bullets([...facts, `${inline(attribution(packet))}${day ? `, ${day}` : ''} (\`${idOfKey(id)}\`)`]),
    ),
  );
}

/** Such as "Which queue? — SQS (rule)". */
function inBrief(packet: Packet, withTitle: boolean): string {
  return `${withTitle ? `${inline(packet.title)} — ` : ''}${inline(outcomeText(packet))}${isRule(packet) ? ' (rule)' : ''}`;
}

export function removedAsMarkdown(packets: Packet[]): string {
  return withoutHostActions(bullets(packets.map((packet) => `${inBrief(packet, true)} (\`${packet.id}\`)`)));
}

/** One decision, under a third-level heading. `onBase` is what a pull request's base has under its id. */
export function decisionAsMarkdown(history: Decisions, packet: Packet, onBase?: Packet): string {
  const recommended = wentAgainstRecommendation(packet) ? recommendedOption(packet) : undefined;
  const others = packet.options.filter((option) => !isChosen(packet, option) && option !== recommended);
  const passedOver = [
    recommended && `Recommended, but not chosen: ${inline(recommended.label)}`,
    ...others.map(({ label }) => `Not chosen: ${inline(label)}`),
  ];
  return entry(packet, ruleMarkOf(history, packet) ?? (history.isReplaced(packet) && 'replaced'), [
    onBase && `The base has: ${inBrief(onBase, onBase.title !== packet.title)}`,
    // Retiring a rule is no choice among its options.
    ...(packet.retired ? [] : passedOver),
    reachLine(packet),
    ...lineageLines(history, packet, (other) => `\`${idOfKey(other.id)}\``),
  ]);
}

/** An earlier rule, with the files of it that a branch touches. */
export function ruleAsMarkdown(rule: Packet, touched: string[]): string {
  const more = touched.length - MOST_TOUCHED;
  return entry(rule, 'rule', [
    reachLine(rule),
    `Changed here: ${fileList(touched.slice(0, MOST_TOUCHED))}${more > 0 ? `, and ${more} more` : ''}`,
  ]);
}
