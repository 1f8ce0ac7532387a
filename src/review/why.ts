import type { Packet } from '../core/packet';
import { withReplacements } from '../core/supersession';
import type { History } from '../store/closed/history';
import { messageOf } from '../util/errors';
import { uncommitted } from './branch';
import { blame, type Commit, type Place } from './commits';
import { isAbout } from './search';

export interface Reason {
  packet: Packet;
  /** Added by a commit that last changed the place, uncommitted as the place is, naming the file, or replacing one of those. */
  link: 'commit' | 'uncommitted' | 'file' | 'replacement';
  commit?: Commit;
}

export interface Explanation {
  reasons: Reason[];
  /** Why git could not tell all, if it could not. */
  gap?: string;
}

async function reasonsFromGit(root: string, answered: Packet[], place: Place): Promise<Explanation> {
  const blamed = await blame(root, place);
  const commitOf = new Map<string, Commit>();
  for (const { hash, subject, added } of blamed.commits)
    for (const file of added) commitOf.set(file, { hash, subject });
  const isNew = blamed.uncommitted ? await uncommitted(root) : (): boolean => false;
  const reasons = answered.flatMap<Reason>((packet) => {
    const commit = commitOf.get(packet.file);
    if (commit) return { packet, link: 'commit', commit };
    return isNew(packet) ? { packet, link: 'uncommitted' } : [];
  });
  return {
    reasons,
    gap: blamed.beyondClone ? 'The history of this shallow clone does not reach back far enough.' : undefined,
  };
}

/** The decisions behind a file or some of its lines, the surest first. */
export async function decisionsBehind(history: History, place: Place, useGit: boolean): Promise<Explanation> {
  const answered = (await history.refresh()).decisions.filter(({ answer }) => answer !== undefined);
  const { reasons: blamed, gap } = useGit
    ? await reasonsFromGit(history.store.root, answered, place).catch((error: unknown) => ({
        reasons: [],
        gap: messageOf(error),
      }))
    : { reasons: [], gap: undefined };

  const reasons = new Map(blamed.map((reason) => [reason.packet.id, reason]));
  const add = (packet: Packet, link: Reason['link']): void => {
    if (!reasons.has(packet.id)) reasons.set(packet.id, { packet, link });
  };
  for (const packet of answered) if (isAbout(packet, place.file)) add(packet, 'file');
  const direct = [...reasons.values()].map(({ packet }) => packet);
  for (const packet of withReplacements(history.links, direct)) add(packet, 'replacement');
  return { reasons: [...reasons.values()], gap };
}
