// Keeping an answer as a rule after the fact, and retiring one.
import type { Packet } from '../../core/packet';
import { isRule, whyNoRule } from '../../core/rule';
import { restated, type Choice } from '../../core/transitions';
import { heldByGit } from '../../store/kept/lost';
import { requirePacket } from '../../store/packets';
import { invalid } from '../../util/errors';
import { quote } from '../../util/text';
import { requireNotReplaced, unwrittenSuccessor, writeAnswer } from '../closing';
import { signatureOf, type Caller } from '../operation';

/** Some writers put several answers where a question takes one, and these are repeated as text. */
function sameChoice({ answer, multiSelect, rank }: Packet): Choice {
  const { picks = [], typed, label } = answer ?? {};
  return multiSelect || rank || picks.length === 1 ? { picks, text: typed } : { picks: [], text: label };
}

/** The answer stays as it is, so its file is rewritten unless git has it. Returns the decision that now stands. */
export async function setRule(caller: Caller, id: string, standing: boolean): Promise<Packet> {
  const { store } = caller;
  const by = await signatureOf(caller);
  await store.index.catchUp();
  const inGit = await heldByGit(store, [await store.read((files) => requirePacket(files, id))]);
  return store.write((transaction) => {
    const packet = requirePacket(transaction, id);
    const obstacle = packet.answer ? whyNoRule(packet) : 'it has no answer';
    if (obstacle) throw invalid(`${quote(packet.title)} cannot be a rule: ${obstacle}.`);
    requireNotReplaced(transaction, packet.id, true);
    if (isRule(packet) === standing) return packet;
    const mark = { standing, retired: !standing };
    if (!inGit.has(packet.id) && !packet.onlyKept)
      return transaction.putPacket(restated(packet, packet.raw, mark), packet.folder, packet);
    const successor = unwrittenSuccessor(transaction, packet, by.at);
    return writeAnswer(transaction, successor, { ...sameChoice(packet), ...mark }, packet.answer?.rationale ?? '', by)
      .packet;
  });
}
