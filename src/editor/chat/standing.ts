// Answers can change while a conversation goes on, so they are read at the moment that they are passed on.
import type { Packet } from '../../core/packet';
import { latestVersion } from '../../store/closed/queries';
import { findPacket } from '../../store/packets';
import type { Store } from '../../store/store';
import type { Exchange } from './threads';

/** The question as it stands: for an answer that the user has changed, the change. */
export async function standingPacket(store: Store, id: string | undefined): Promise<Packet | undefined> {
  if (id === undefined) return undefined;
  await store.index.catchUp();
  return store.read((files) => {
    const packet = findPacket(files, id)?.value;
    return packet?.answer ? latestVersion(files, packet) : packet;
  });
}

/** Each answered question of a thread with its answer, as a line. By the id that it was asked with. */
export async function standingAnswers(store: Store, exchanges: Exchange[]): Promise<Record<string, string>> {
  const lines: Record<string, string> = {};
  for (const id of new Set(exchanges.flatMap(({ thread }) => thread?.decisionId ?? []))) {
    const { title, answer } = (await standingPacket(store, id)) ?? {};
    if (answer) lines[id] = `${title} ${answer.label}${answer.rationale && ` (${answer.rationale})`}`;
  }
  return lines;
}
