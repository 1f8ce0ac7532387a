// Whose a parked question or a sign-off is.
import type { Packet } from '../../core/packet';
import { loadAsker, saveAsker } from '../../store/askers';
import type { Files } from '../../store/files';
import type { Transaction } from '../../store/write/transaction';
import { askerOfCall, isSameAsker, type Asker } from '../asker';
import type { Caller } from '../operation';

/** No caller has this session, and it never ends. */
const SEVERAL: Asker = { session: 'several' };

/** One that this machine has no record of counts as asked with no session. */
function ownerOf(files: Files, packet: Packet): Asker {
  return loadAsker(files, packet.id) ?? { name: packet.askedBy };
}

/** Of these packets, the one that the caller's session asked, or else the first that it inherits. */
export function findOwn(files: Files, packets: Packet[], caller: Caller): Packet | undefined {
  const own = packets.filter((packet) => isSameAsker(ownerOf(files, packet), askerOfCall(caller)));
  return own.find((packet) => ownerOf(files, packet).session === caller.session) ?? own[0];
}

/** Makes the packet the caller's, so that no other inherits it while the caller is there. */
export function takeOver(transaction: Transaction, packet: Packet, { store, askedBy, session }: Caller): void {
  const before = ownerOf(transaction, packet);
  const name = askedBy ?? before.name;
  if (name !== before.name || session !== before.session)
    saveAsker(transaction, packet.id, { name, session }, store.clock());
}

/** For a packet that holds the words of several askers, none of whom may replace them. */
export function disown(transaction: Transaction, packet: Packet, { store }: Caller): void {
  saveAsker(transaction, packet.id, SEVERAL, store.clock());
}
