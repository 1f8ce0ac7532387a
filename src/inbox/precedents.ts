import type { Packet } from '../core/packet';
import { isRule } from '../core/rule';
import type { TopicView } from '../protocol/panel';
import { decidedAround } from '../review/histories';
import { lastTimeOf } from '../review/lastTime';
import { findPrecedents, MOST_PRECEDENTS } from '../review/precedents';
import { isRecord } from '../review/records/record';
import { recordsOf } from '../review/records/records';
import { keyIn } from '../store/closed/keys';
import type { Store } from '../store/store';
import { oneLine } from '../util/text';

/** The earlier decisions to show below an open question. */
export async function precedentsFor(store: Store, packet: Packet): Promise<TopicView['precedents']> {
  const decided = decidedAround(store);
  const closest = await findPrecedents(decided, packet, recordsOf(store));
  const last = lastTimeOf(decided, packet);
  return [...new Set([...(last ? [last.decision] : []), ...closest])].slice(0, MOST_PRECEDENTS).map((found) => {
    if (isRecord(found)) {
      const { path, title, outcome, status } = found;
      const record = { path, status: oneLine(status, 40) };
      return { id: path, title: oneLine(title, 140), answer: oneLine(outcome, 140), record };
    }
    const branch = decided.branchOf(found);
    return {
      id: keyIn(decided.storeOf(found), found.id),
      title: oneLine(found.title, 140),
      answer: oneLine(found.answer?.label ?? '', 140),
      picks: found === last?.decision ? last.picks : undefined,
      rule: isRule(found) || undefined,
      outlasts: (found === last?.decision && isRule(found) && packet.supersedes !== found.id) || undefined,
      branch: branch && oneLine(branch, 60),
    };
  });
}
