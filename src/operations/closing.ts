// Answers or withdraws a packet, whichever door the call came through. Only a follow-up that is ruled out and a
// settled merge conflict close one otherwise.
import type { Via } from '../core/api';
import { DecisionError } from '../core/errors';
import { mintId } from '../core/ids';
import { needsHuman, outcomeOf, SKIPPED, wasReworded, type Packet } from '../core/packet';
import { wordingOf } from '../core/question';
import { readPacket } from '../core/readPacket';
import { standingChange } from '../core/supersession';
import { resolved, successor, withdrawn, type Choice, type Signature } from '../core/transitions';
import { latestVersion, linksIn } from '../store/closed/queries';
import { branchOf, type Files } from '../store/files';
import { keepTopicsOf, reopenFinishedList } from '../store/lists';
import { registerWithPaqad } from '../store/paqadIndex';
import { keepTaskOf } from '../store/tasks/state';
import type { Transaction } from '../store/write/transaction';
import { CodedError, invalid } from '../util/errors';
import { quote } from '../util/text';
import { isPerson } from './operation';

export interface Answered {
  packet: Packet;
  warning?: string;
}

/** Only a wait knows how this asker worded the question, and gives the user's reason and their other answers. */
function adviceOnClosed({ answer, title, withdrawnReason, collection }: Packet): string {
  const wait = 'Call wait_for_decisions with this id and brief: true';
  if (answer) return ` The question was ${quote(title)}. ${wait} before you act on it.`;
  const aside = withdrawnReason === SKIPPED ? ' The user set it aside, which is not consent.' : '';
  return collection ? `${aside} ${wait} for the rest of its list.` : aside;
}

/** The error tells what stands now, and names the question where the caller may know another. */
export function requireOpen(files: Files, packet: Packet, via?: Via): void {
  if (packet.state === 'open') return;
  const standing = latestVersion(files, packet);
  const isOtherQuestion = wasReworded(packet) || wordingOf(standing) !== wordingOf(packet);
  const scope = isOtherQuestion ? ` for ${quote(standing.title)} as it was last worded, and for no other question` : '';
  const stands = standing.answer
    ? `was already answered: ${quote(standing.answer.label)}. That answer stands${scope}`
    : 'was already withdrawn';
  const advice = via === 'agent' ? adviceOnClosed(standing) : '';
  throw new DecisionError('already_closed', `${packet.id} ${stands}.${advice}`, outcomeOf(standing));
}

export function humanOnly(what: string): CodedError {
  return new DecisionError(
    'needs_human',
    `Only the user can ${what}, in the Decision Panel or at a terminal. Ask them to, and go on with other work.`,
  );
}

/** Writes the answer. The packet is open, or holds an answer that may still be changed in place. */
export function writeAnswer(
  transaction: Transaction,
  packet: Packet,
  choice: Choice,
  rationale: string,
  by: Signature,
): Answered {
  if (needsHuman(packet) && !isPerson(by.via)) throw humanOnly(`answer this ${packet.kind ?? ''} request`);
  if (packet.state === 'open' && packet.supersedes) requireNotReplaced(transaction, packet.supersedes);
  const answered = transaction.putPacket(resolved(packet, choice, rationale.trim(), by), 'resolved', packet);
  return { packet: answered, warning: packet.rich ? registerWithPaqad(transaction, answered) : undefined };
}

export function answerOpen(
  transaction: Transaction,
  packet: Packet,
  choice: Choice,
  rationale: string,
  by: Signature,
): Answered {
  requireOpen(transaction, packet, by.via);
  reopenFinishedList(transaction, packet);
  keepTaskOf(transaction, packet);
  keepTopicsOf(transaction, packet);
  return writeAnswer(transaction, packet, choice, rationale, by);
}

export function withdrawOpen(
  transaction: Transaction,
  packet: Packet,
  reason: string | undefined,
  by: Signature,
): Packet {
  requireOpen(transaction, packet, by.via);
  if (packet.kind === 'approval' && !isPerson(by.via)) throw humanOnly('withdraw a sign-off request');
  keepTaskOf(transaction, packet);
  keepTopicsOf(transaction, packet);
  return transaction.putPacket(withdrawn(packet, reason, by), 'withdrawn', packet);
}

/**
 * Two answers that both replace one decision would leave nobody knowing which stands. A change that is not on this
 * branch counts only if asked to `lookEverywhere`: the branch may need its own, and the later one then stands.
 */
export function requireNotReplaced(transaction: Transaction, id: string, lookEverywhere: boolean = false): void {
  const successor = standingChange(linksIn(transaction), id);
  if (!successor || (successor.onlyKept && !lookEverywhere)) return;
  const message = `${id} was already replaced by ${successor.id}: ${quote(successor.answer?.label ?? '')}. Change that one instead.`;
  throw new DecisionError('already_closed', message, outcomeOf(successor));
}

/** Throws unless a new packet may take this one's place. */
export function requireReplaceable(transaction: Transaction, packet: Packet): void {
  if (packet.state === 'open')
    throw invalid(`${packet.id} is still open. Answer or withdraw it instead of replacing it.`);
  if (packet.rich) throw invalid(`${packet.id} belongs to paqad-ai, which would keep the old answer. Change it there.`);
  requireNotReplaced(transaction, packet.id);
}

/** An open packet to take a closed one's place. It is never written so: the same step closes it. */
export function unwrittenSuccessor(files: Files, old: Packet, at: string): Packet {
  const id = mintId('D');
  return readPacket(successor(old, id, at, branchOf(files)), 'pending', `${id}.json`, []);
}
