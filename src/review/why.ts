import type { Packet } from '../core/packet';
import { weightiestFirst } from '../core/rule';
import { scopesOf } from '../core/scope';
import { withReplacements } from '../core/supersession';
import type { Decisions } from '../store/closed/decisionSet';
import type { History } from '../store/closed/history';
import { messageOf } from '../util/errors';
import { paced } from '../util/paced';
import { plural } from '../util/text';
import { fileMatcher } from './applying';
import { blame, type Place } from './blame/blame';
import { neverCommitted } from './branch';
import type { Commit } from './commits';
import { ruleMarkOf } from './ruleMarks';
import { sparseGap } from './sparseGap';

export interface Reason {
  packet: Packet;
  /** Added by a commit that wrote the place, uncommitted as the place is, naming the file, or replacing one of those. */
  link: 'commit' | 'uncommitted' | 'file' | 'replacement';
  commit?: Commit;
}

export interface Explanation {
  reasons: Reason[];
  /** Why there may be more, if there may. */
  gap?: string;
}

export const NO_REASON = 'None names the file, and none came with the commit that wrote it.';

function sentences(...parts: (string | false | undefined)[]): string | undefined {
  return parts.filter(Boolean).join(' ') || undefined;
}

async function reasonsFromGit(root: string, answered: Packet[], place: Place): Promise<Explanation> {
  const [{ commits, uncommitted, gap }, sparse] = await Promise.all([blame(root, place), sparseGap(root, true)]);
  const isNew = uncommitted ? await neverCommitted(root) : (): boolean => false;
  const reasons = answered.flatMap<Reason>((packet) => {
    const commit = commits.get(packet.file);
    if (commit) return { packet, link: 'commit', commit };
    return isNew(packet) ? { packet, link: 'uncommitted' } : [];
  });
  return { reasons, gap: sentences(gap, sparse) };
}

async function naming(
  { store, links }: History,
  answered: Packet[],
  file: string,
  useGit: boolean,
): Promise<Set<Packet>> {
  const isAbout =
    file === '.'
      ? (packet: Packet): boolean => scopesOf(packet).length > 0
      : (await fileMatcher(store.root, links, useGit))(file);
  const found = new Set<Packet>();
  await paced(answered, (packet) => void (isAbout(packet) && found.add(packet)));
  return found;
}

/** The decisions behind a folder, a file or some of its lines, the surest first. */
export async function decisionsBehind(history: History, place: Place, useGit: boolean): Promise<Explanation> {
  const { root } = history.store;
  const answered = (await history.refresh()).decisions.filter(({ answer }) => answer !== undefined);
  const failed = (error: unknown): Explanation => ({ reasons: [], gap: messageOf(error) });
  const [blamed, named] = await Promise.all([
    useGit ? reasonsFromGit(root, answered, place).catch(failed) : undefined,
    naming(history, answered, place.file, useGit),
  ]);

  // Of a commit's several decisions, one that also names the file is the likeliest.
  const surest = blamed?.reasons.toSorted((a, b) => Number(named.has(b.packet)) - Number(named.has(a.packet)));
  const reasons = new Map(surest?.map((reason) => [reason.packet.id, reason]));
  const add = (packet: Packet, link: Reason['link']): void => {
    if (!reasons.has(packet.id)) reasons.set(packet.id, { packet, link });
  };
  const byWeight = [...named].sort(weightiestFirst);
  for (const packet of byWeight) if (!history.isReplaced(packet)) add(packet, 'file');
  for (const packet of byWeight) add(packet, 'file');
  const direct = [...reasons.values()].map(({ packet }) => packet);
  for (const packet of withReplacements(history.links, direct)) add(packet, 'replacement');
  const { length: unread } = history.problems;
  const gap = sentences(blamed?.gap, unread > 0 && `${plural(unread, 'file')} of decisions cannot be read.`);
  return { reasons: [...reasons.values()], gap };
}

/** What it is, and how it bears on the place. */
export function noteOn(decisions: Decisions, { packet, link, commit }: Reason): string {
  const how = {
    commit: `added in ${commit?.hash.slice(0, 7)} ${commit?.subject}`,
    uncommitted: 'also not committed yet',
    file: 'names this file',
    replacement: 'replaces a decision listed here',
  }[link];
  return [ruleMarkOf(decisions, packet), how].filter(Boolean).join(' · ');
}
