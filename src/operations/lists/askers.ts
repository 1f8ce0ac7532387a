// The askers of a list, and the list as each of them knows it.
import { asAsked, type ListAsker, type ListRecord, type ListState, type OwnWording } from '../../core/list';
import { compact } from '../../util/json';
import { isSameAsker, type Asker } from '../asker';

/** A server that keeps restarting must not grow a record without end. */
const MOST_ASKERS = 16;

/** A record that names no asker was sent with no session. */
export function askersOf({ askers, askedBy, topics, pause }: ListRecord): ListAsker[] {
  const wordings = topics.map(({ id, wording }) => ({ id, wording }));
  return askers ?? [compact({ name: askedBy, wordings, told: pause?.delivered ? 'paused' : undefined })];
}

function isItself(entry: ListAsker, { name, session }: Asker): boolean {
  return entry.session === session && (session !== undefined || entry.name === name);
}

/** The asker's own entry, else the one that it takes over. A list that another session still holds is not taken over. */
export function entryOf(record: ListRecord, asker: Asker): ListAsker | undefined {
  const askers = askersOf(record);
  const inherits = askers.every((entry) => isSameAsker(entry, asker));
  return askers.find((entry) => isItself(entry, asker)) ?? (inherits ? askers.at(-1) : undefined);
}

/** An entry that was taken over stays, for its wordings: its asker may yet wait for the list by id. */
export function withEntry(record: ListRecord, entry: ListAsker): ListRecord {
  const before = entryOf(record, entry);
  const others = askersOf(record)
    .filter((other) => !isItself(other, entry))
    .map((other) => (other === before ? compact({ ...other, told: undefined }) : other));
  return { ...record, askers: [...others, compact(entry)].slice(-MOST_ASKERS) };
}

/** Undefined for one who never sent the list, and so follows it as it is. */
export function wordingsOf(record: ListRecord, asker: Asker): OwnWording[] | undefined {
  const askers = askersOf(record);
  const entry = askers.find((own) => isItself(own, asker)) ?? askers.findLast((own) => isSameAsker(own, asker));
  return entry?.wordings;
}

/** Whether another call has put other words in the place of this asker's. */
export function wasRewordedFor(record: ListRecord, asker: Asker, topicId: string): boolean {
  const own = wordingsOf(record, asker)?.find(({ id }) => id === topicId);
  return own !== undefined && record.topics.some(({ id, wording }) => id === topicId && wording !== own.wording);
}

/** Whether the caller's own session sent the list. */
export function isSessionOf(record: ListRecord, asker: Asker): boolean {
  return asker.session !== undefined && askersOf(record).some((entry) => isItself(entry, asker));
}

/** Whether the caller has sent the list, and by the topic's id can mean only the words that it has now. */
export function knowsWording(record: ListRecord, asker: Asker, topicId: string): boolean {
  const hasSent = askersOf(record).some((entry) => isItself(entry, asker));
  return hasSent && !record.ambiguous?.includes(topicId);
}

/** Whether nobody else can hold the list's id: no other asker has sent it, and no subagent has been matched to it. */
export function isSoleHolder(record: ListRecord, asker: Asker): boolean {
  return !record.recognised && askersOf(record).every((entry) => isItself(entry, asker));
}

/** The record once these wordings have been sent, to this list or to one like it. */
export function withAmbiguous(record: ListRecord, sent: readonly OwnWording[]): ListRecord {
  const differing = record.topics.filter(({ id, wording }) =>
    sent.some((own) => own.id === id && own.wording !== wording),
  );
  const ambiguous = [...new Set([...(record.ambiguous ?? []), ...differing.map(({ id }) => id)])];
  return ambiguous.length > 0 ? { ...record, ambiguous } : record;
}

/** The list for one call: in the words that it sent, else in its asker's, and then in doubt where others were sent too. */
export function listFor(list: ListState, asker: Asker, sent: readonly OwnWording[] = []): ListState {
  const { record, topics } = asAsked(list, [...sent, ...(wordingsOf(list.record, asker) ?? [])]);
  const inDoubt = new Set(record.ambiguous);
  for (const { id } of sent) inDoubt.delete(id);
  return { record, topics: topics.map((topic) => ({ ...topic, inDoubt: inDoubt.has(topic.id) })) };
}
