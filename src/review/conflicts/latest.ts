// A branch may have changed its answer, or kept it as a rule, before the merge. Git merges that packet without a word.
import type { Packet } from '../../core/packet';
import { standingVersion, type Links } from '../../core/supersession';
import { mayKeep, type Conflict, type Side } from './conflict';
import { isMadeOver } from './versions';

/** Each side as it was last changed. A change counts for both unless it was made over one side's outcome alone. */
export async function withLatestSides(root: string, links: Links, conflict: Conflict): Promise<Conflict> {
  const { id, sides } = conflict;
  const changes: { change: Packet; over: boolean[] }[] = [];
  for (const change of links.changesOf(id))
    changes.push({ change, over: await Promise.all(sides.map(({ packet }) => isMadeOver(root, change, packet))) });
  const latest = (side: Side, at: number): Side => {
    const own = changes.flatMap(({ change, over }) => (over[at] || !over[1 - at] ? change : []));
    if (own.length === 0 || !mayKeep(side)) return side;
    const changesOf: Links['changesOf'] = (older) => (older === id ? own : links.changesOf(older));
    return { ...side, packet: standingVersion({ ...links, changesOf }, side.packet), first: side.packet };
  };
  return { ...conflict, sides: [latest(sides[0], 0), latest(sides[1], 1)] };
}
