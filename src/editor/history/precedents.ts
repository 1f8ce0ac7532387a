import type { Packet } from '../../core/packet';
import type { Project } from '../projects';

/** Up to three closely related earlier decisions. */
export function precedentsFor(_project: Project, _packet: Packet): Promise<{ packet: Packet; replaced: boolean }[]> {
  return Promise.resolve([]);
}
