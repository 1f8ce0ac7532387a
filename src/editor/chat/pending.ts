// /pending: what is open. It needs no model.
import type { Packet } from '../../core/packet';
import { describeProblem, scanOpen } from '../../store/packets';
import { plural } from '../../util/text';
import { literal, type Turn } from './turn';

const SHOWN = 30;

function headingOf({ folder, kind, collection }: Packet): string {
  if (kind === 'approval') return 'Sign-offs';
  return collection?.title ?? (folder === 'parked' ? 'Parked questions' : 'Questions');
}

function lineOf({ title, task, kind, blocking, askedBy }: Packet): string {
  const notes = [
    task && kind !== 'approval' && `${blocking ? 'blocks' : 'on'} task ${task}`,
    askedBy && `from ${askedBy}`,
  ];
  const note = notes.filter(Boolean).join(', ');
  return `- ${literal(title, 300)}${note && ` *(${literal(note, 200)})*`}\n`;
}

export function listPending({ services: { projects, panel }, stream, buttons }: Turn): void {
  const groups = new Map<string, string>();
  const warnings: string[] = [];
  let count = 0;
  for (const { store, name } of projects.all) {
    const { packets, problems } = scanOpen(store.peek());
    for (const packet of packets.slice(0, Math.max(0, SHOWN - count))) {
      const heading = literal(`${headingOf(packet)}${projects.all.length > 1 ? ` · ${name}` : ''}`, 200);
      groups.set(heading, `${groups.get(heading) ?? ''}${lineOf(packet)}`);
    }
    count += packets.length;
    for (const problem of problems.slice(0, SHOWN)) warnings.push(`\n\n${literal(describeProblem(problem))}`);
  }

  stream.markdown(
    count === 0
      ? 'No question is open.'
      : `${plural(count, 'open question')}${count > SHOWN ? `. The first ${SHOWN}:` : ':'}`,
  );
  for (const [heading, lines] of groups) stream.markdown(`\n\n**${heading}**\n\n${lines}`);
  for (const warning of warnings) stream.markdown(warning);
  if (count > 0) stream.button(buttons.create('Open the Decision Panel', () => panel.reveal()));
}
