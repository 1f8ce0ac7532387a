// A question that was committed open, and that two people have each closed on a branch of their own.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from './project';
import { openPacket } from './samples';

export type Closing = (id: string) => Promise<unknown>;

/** Leaves `main` checked out, with this machine's outcome. A teammate's is on `theirs`. */
export async function closedTwice(project: Project, ours: Closing, theirs: Closing, fields: object = {}) {
  const packet = openPacket({ context: 'Jobs run in the web process today. '.repeat(20), ...fields });
  project.initGit().writePacket('pending', packet);
  project.git('add', '-f', project.path('pending'));
  project.commit('Ask');
  project.git('switch', '-qc', 'theirs');
  await theirs(packet.id);
  project.commit('Answer there');
  project.git('switch', '-q', 'main');
  rmSync(join(project.root, '.git/decision-panel'), { recursive: true, force: true });
  await ours(packet.id);
  project.commit('Answer here');
  return packet;
}

/** Runs a git command that must stop at a conflict. */
export function conflictIn(project: Project, ...args: string[]) {
  try {
    project.git(...args);
  } catch (error: any) {
    if (error.stdout.includes('CONFLICT')) return;
    throw error;
  }
  throw new Error(`git ${args.join(' ')} met no conflict.`);
}
