import type { Packet } from '../../core/packet';
import type { Precedent } from '../../review/precedents';
import type { Project } from '../projects';
import { historyAt, loadReview } from './histories';

/** Up to three closely related earlier decisions. */
export async function precedentsFor(project: Project, packet: Packet): Promise<Precedent[]> {
  return (await loadReview()).findPrecedents(await historyAt(project), packet);
}
