import type { Packet } from '../core/packet';
import type { Decided } from '../store/closed/decided';
import { findFile } from '../store/packets';
import { oneLine } from '../util/text';
import { outcomeText } from './facts';

/** What would count again if a lost outcome were forgotten. */
export function forgettingWarning(decided: Decided, { id, supersedes }: Packet): string | undefined {
  const earlier = findFile(decided.history.store.peek(), id)?.value ?? decided.find(supersedes ?? '');
  if (earlier?.state === 'open') return 'Its question would be open again.';
  if (earlier) return `The earlier answer, “${oneLine(outcomeText(earlier), 120)}”, would stand again.`;
  return supersedes && 'The answer that it replaced would stand again wherever that turns up.';
}
