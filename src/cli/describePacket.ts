// A packet as text.
import { detailsOf, type Option } from '../core/option';
import type { Packet } from '../core/packet';
import { reachOf } from '../core/rule';
import { replacementOf } from '../store/closed/queries';
import type { Files } from '../store/files';
import { taskTitle } from '../store/tasks/state';
import { textOf } from '../util/lenient';
import { oneLine } from '../util/text';

export function printedStatus({ state }: Packet): string {
  return state === 'open' ? 'pending' : state;
}

export function replacementIdOf(files: Files, packet: Packet): string | undefined {
  return packet.state === 'open' ? undefined : replacementOf(files, packet)?.id;
}

function describeTask(files: Files, id: string): string {
  const title = taskTitle(files, id);
  return title === id ? id : `${title} (${id})`;
}

function describeOption({ answer, recommendation }: Packet, option: Option): string {
  const { key, label, description, preview, evidence = {} } = option;
  // Scripts read this, so evidence keeps its stored names and values.
  const facts = Object.entries(evidence).map(([name, value]) => `${name} ${textOf(value) ?? JSON.stringify(value)}`);
  const details = detailsOf(option, 'description', 'evidence');
  if (facts.length > 0) details.push(`Evidence: ${facts.join(', ')}`);
  const heading = `${key}: ${label}${key === recommendation ? ' [recommended]' : ''}${description ? ` - ${description}` : ''}`;
  return [
    `  ${answer?.picks.includes(key) ? '(*)' : '( )'} ${oneLine(heading)}`,
    ...details.map((detail) => `      ${oneLine(detail)}`),
    ...(preview ? [preview.trimEnd().replace(/^(?=.)/gm, '      ')] : []),
  ].join('\n');
}

/** `checkout` is its home's root, where that is not the reader's. */
export function describePacket(files: Files, packet: Packet, checkout?: string): string {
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
    ['Asked if', packet.when && `${packet.when.topic} is ${packet.when.is.join(' or ')}`],
    [
      'Rule',
      packet.retired
        ? 'Retired'
        : packet.standing
          ? `${answer ? 'For' : 'Proposed, for'} ${reachOf(packet)}`
          : undefined,
    ],
    ['Record', packet.record ? undefined : 'Off the record'],
    ['Asked by', packet.askedBy],
    ['Branch', packet.branch],
    ['Checkout', checkout],
    ['Task', packet.task && describeTask(files, packet.task)],
    ['Files', packet.files.join(', ')],
    ['Replaces', packet.supersedes],
    ['Replaced by', replacementIdOf(files, packet)],
    ...packet.discussion.map(({ by, text, role }): [string, string] => [role ? 'Reply' : 'Note', `${by}: ${text}`]),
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
