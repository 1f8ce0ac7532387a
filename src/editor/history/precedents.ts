import type { Packet } from '../../core/packet';
import type { Project } from '../projects';

/** Up to three closely related earlier decisions. */
export async function precedentsFor(
  project: Project,
  packet: Packet,
): Promise<{ packet: Packet; replaced: boolean }[]> {
  const { historyOf, findPrecedents } = await import('../../review/review.entry');
  return findPrecedents(historyOf(project.store), packet);
}
