import type { Command } from 'commander';
import { requirePacketId } from '../core/ids';
import { detailsOf, type Option } from '../core/option';
import { lastClosedFirst, oldestFirst, type Packet } from '../core/packet';
import { replacementOf } from '../store/closed/queries';
import { findPacket, requirePacket, scanAll } from '../store/packets';
import { compact } from '../util/json';
import { textOf } from '../util/lenient';
import { oneLine } from '../util/text';
import { callerOf } from './caller';
import { print, printJson, warnOf } from './terminal';

function printedStatus({ state }: Packet): string {
  return state === 'open' ? 'pending' : state;
}

function rowOf(packet: Packet): object {
  const { id, category, title, answer, task } = packet;
  return compact({
    id,
    category,
    title,
    status: printedStatus(packet),
    folder: packet.folder,
    task,
    chosen: answer?.key,
    answer: answer?.label,
    created_at: packet.createdAt,
    resolved_at: answer && packet.closedAt,
  });
}

function describeOption({ answer, recommendation }: Packet, option: Option): string {
  const { key, label, description, evidence = {} } = option;
  // Scripts read this, so evidence keeps its stored names and values.
  const facts = Object.entries(evidence).map(([name, value]) => `${name} ${textOf(value) ?? JSON.stringify(value)}`);
  const details = detailsOf(option, 'description', 'evidence');
  if (facts.length > 0) details.push(`Evidence: ${facts.join(', ')}`);
  const heading = `${key}: ${label}${key === recommendation ? ' [recommended]' : ''}${description ? ` - ${description}` : ''}`;
  return [
    `  ${answer?.picks.includes(key) ? '(*)' : '( )'} ${oneLine(heading)}`,
    ...details.map((detail) => `      ${oneLine(detail)}`),
  ].join('\n');
}

export function describePacket(packet: Packet, replacedBy?: string): string {
  const { answer, options } = packet;
  const facts: [string, string | undefined][] = [
    ['Recommended', packet.recommendationReason],
    ['Answer', answer?.label],
    ['Rationale', answer?.rationale],
    [
      'Answered',
      answer &&
        [packet.closedAt, answer.name && `by ${answer.name}`, answer.via && `via ${answer.via}`]
          .filter(Boolean)
          .join(' '),
    ],
    ['Withdrawn', packet.withdrawnReason],
    ['Asked by', packet.askedBy],
    ['Task', packet.task],
    ['Files', packet.files.join(', ')],
    ['Replaces', packet.supersedes],
    ['Replaced by', replacedBy],
    ...packet.discussion.map(({ by, text }): [string, string] => ['Note', `${by}: ${text}`]),
  ];
  return [
    `${packet.id}  ${printedStatus(packet)}  [${oneLine(packet.category)}]\n${oneLine(packet.title)}`,
    packet.context === packet.title ? '' : packet.context.replace(/^(?=.)/gm, '  '),
    options.map((option) => describeOption(packet, option)).join('\n'),
    facts.flatMap(([name, value]) => (value ? `${`${name}:`.padEnd(13)}${oneLine(value)}` : [])).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function addReadCommands(program: Command): void {
  program
    .command('list')
    .description('list decisions, open ones first')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }, command: Command) => {
      const { packets, problems } = await callerOf(command).store.read(scanAll);
      const isOpen = ({ state }: Packet): boolean => state === 'open';
      const sorted = [
        ...packets.filter(isOpen).sort(oldestFirst),
        ...packets.filter((packet) => !isOpen(packet)).sort(lastClosedFirst),
      ];
      const line = (packet: Packet): string =>
        `${printedStatus(packet).padEnd(8)} ${packet.id}  [${oneLine(packet.category)}]  ${oneLine(packet.title)}`;
      if (json) printJson(sorted.map(rowOf));
      else print(sorted.map(line).join('\n') || 'No decision packets found.');
      warnOf(problems);
    });

  program
    .command('show')
    .description('show one decision')
    .argument('<id>')
    .option('--json', 'print its fields as JSON')
    .action(async (id: string, { json }: { json?: boolean }, command: Command) => {
      await callerOf(command).store.read((files) => {
        const packet = requirePacket(files, requirePacketId(id, 'id'));
        const replacedBy = packet.state === 'open' ? undefined : replacementOf(files, packet)?.id;
        if (json) printJson(compact({ ...packet.raw, ...rowOf(packet), superseded_by: replacedBy }));
        else print(describePacket(packet, replacedBy));
        warnOf(findPacket(files, id)?.problems ?? []);
      });
    });
}
