// Decisions as architecture decision records, in the layout of MADR.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { detailsOf, type Option } from '../core/option';
import type { Packet } from '../core/packet';
import { previewAsMarkdown } from '../core/preview';
import type { Decided } from '../store/closed/decided';
import type { Decisions } from '../store/closed/decisionSet';
import { idOfKey } from '../store/closed/keys';
import { taskTitle } from '../store/tasks/state';
import { oneLine, slug } from '../util/text';
import { attribution, closedDay, outcomeText } from './facts';
import { blocks, bullets, inline, lineageLines, paragraphs, reachLine } from './markdownExport';
import { ruleMarkOf } from './ruleMarks';

/** Named by id, since a running number would clash between branches. */
function fileNameOf({ id, title }: Packet): string {
  return `${[id, slug(title)].filter(Boolean).join('-')}.md`;
}

/** A YAML string that stays inert for a reader that takes front matter for Markdown. */
function yamlText(text: string): string {
  return JSON.stringify(oneLine(text)).replace(
    /[<>[\]`*&@:]/g,
    (character) => `\\x${character.charCodeAt(0).toString(16)}`,
  );
}

function frontMatter(decided: Decisions, packet: Packet): string {
  const [replacement] = decided.replacementsOf(packet.id);
  const [day, name] = [closedDay(packet), packet.answer?.via !== 'agent' && packet.answer?.name];
  const status = replacement ? `superseded by ${idOfKey(replacement.id)}` : packet.retired ? 'deprecated' : 'accepted';
  return ['---', `status: ${status}`, day && `date: ${day}`, name && `decision-makers: ${yamlText(name)}`, '---']
    .filter(Boolean)
    .join('\n');
}

function section(heading: string, body: string): string {
  return body && `${heading}\n\n${body}`;
}

function optionSection(option: Option): string {
  const { label, description, tradeOff, preview } = option;
  const details = blocks(
    description && paragraphs(description),
    ...detailsOf(option, 'description', 'tradeOff', 'evidence').map(paragraphs),
    preview && paragraphs(previewAsMarkdown(preview)),
    tradeOff && `- Trade-off: ${inline(tradeOff)}`,
  );
  return section(`### ${inline(label)}`, details);
}

function recordOf(decided: Decisions, packet: Packet, nameOf: (other: Packet) => string, task?: string): string {
  const { id, title, context, options, answer, recommendation, recommendationReason, askedBy } = packet;
  const considered = options.map(
    ({ key, label }) => `${inline(label)}${key === recommendation ? ' (recommended)' : ''}`,
  );
  const facts = bullets([
    `Decision \`${id}\`, category ${inline(packet.category)}`,
    inline(attribution(packet)),
    askedBy && `Asked by ${inline(askedBy)}`,
    recommendationReason && `Reason for the recommendation: ${inline(recommendationReason)}`,
    task && `Task: ${inline(task)}`,
    reachLine(packet),
    ...lineageLines(decided, packet, nameOf),
    ...packet.discussion.map(({ by, text, role }) => `${role ? 'Reply' : 'Note'} by ${inline(by)}: ${inline(text)}`),
  ]);
  return `${blocks(
    frontMatter(decided, packet),
    `# ${inline(title)}`,
    section('## Context and Problem Statement', paragraphs(context || title)),
    section('## Considered Options', bullets(considered)),
    '## Decision Outcome',
    `${packet.retired ? 'No longer a rule' : 'Chosen option'}: "${inline(outcomeText(packet))}"`,
    ruleMarkOf(decided, packet) === 'rule' && 'This is a rule: it applies until it is changed or retired.',
    answer?.rationale && paragraphs(answer.rationale),
    section('## Pros and Cons of the Options', blocks(...options.map(optionSection))),
    section('## More Information', facts),
  )}\n`;
}

/** Writes one file a decision, and renews the records in the folder that those replace. Returns the paths. */
export function writeRecords(decided: Decided, packets: Packet[], folder: string, all: Decisions = decided): string[] {
  const pathOf = (packet: Packet): string => join(folder, fileNameOf(packet));
  const written = new Set(packets);
  for (const old of all.decisions) {
    const outdated = all.replacementsOf(old.id).some((next) => packets.includes(next));
    if (outdated && existsSync(pathOf(old))) written.add(old);
  }
  const nameOf = (other: Packet): string =>
    written.has(other) ? `[${inline(other.id)}](${encodeURI(fileNameOf(other))})` : `\`${idOfKey(other.id)}\``;
  const files = decided.history.store.peek();
  if (written.size > 0) mkdirSync(folder, { recursive: true });
  return [...written].map((packet) => {
    // Removing first keeps a symbolic link of that name from being written through.
    rmSync(pathOf(packet), { force: true });
    const task = packet.task && taskTitle(files, packet.task);
    writeFileSync(pathOf(packet), recordOf(all, packet, nameOf, task), { flag: 'wx' });
    return pathOf(packet);
  });
}
