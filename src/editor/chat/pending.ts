// /pending: what is open. It needs no model.
import type { Packet } from '../../core/packet';
import type { Files } from '../../store/files';
import { taskTitle } from '../../store/tasks/state';
import { plural } from '../../util/text';
import { whereAsked } from '../whereAsked';
import { openInReach } from './openTopics';
import { literal, type Turn } from './turn';

const SHOWN = 30;

function headingOf({ folder, kind, collection }: Packet): string {
  if (kind === 'approval') return 'Sign-offs';
  return collection?.title ?? (folder === 'parked' ? 'Parked questions' : 'Questions');
}

function lineOf({ title, task, kind, blocking, askedBy }: Packet, files: Files): string {
  const notes = [
    task && kind !== 'approval' && `${blocking ? 'blocks' : 'on'} task ${taskTitle(files, task)}`,
    askedBy && `from ${askedBy}`,
  ];
  const note = notes.filter(Boolean).join(', ');
  return `- ${literal(title, 300)}${note && ` *(${literal(note, 200)})*`}\n`;
}

export function listPending({ services: { projects, panel }, stream, buttons }: Turn): void {
  const groups = new Map<string, string>();
  const { topics, warnings } = openInReach(projects);
  const count = topics.length;
  for (const { project, packet } of topics.slice(0, SHOWN)) {
    const folder = projects.all.length > 1 && projects.all.includes(project) && project.name;
    const parts = [headingOf(packet), folder, whereAsked(projects, project, packet)];
    const heading = literal(parts.filter(Boolean).join(' · '), 300);
    groups.set(heading, `${groups.get(heading) ?? ''}${lineOf(packet, project.store.peek())}`);
  }

  stream.markdown(
    count === 0
      ? 'No question is open.'
      : `${plural(count, 'open question')}${count > SHOWN ? `. The first ${SHOWN}:` : ':'}`,
  );
  for (const [heading, lines] of groups) stream.markdown(`\n\n**${heading}**\n\n${lines}`);
  for (const warning of warnings.slice(0, SHOWN)) stream.markdown(`\n\n${literal(warning)}`);
  if (count > 0) stream.button(buttons.create('Open the Decision Panel', () => panel.reveal()));
}
