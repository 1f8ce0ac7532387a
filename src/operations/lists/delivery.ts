// What a list's record notes when an asker takes a result, and when that result turns out not to have been read.
import { asListId } from '../../core/ids';
import { isUnsettled, listStatusOf, type ListRecord, type ListState } from '../../core/list';
import { compact } from '../../util/json';
import type { Asker } from '../asker';
import { entryOf, withEntry } from './askers';

function withTold(record: ListRecord, asker: Asker, told: string | undefined): ListRecord {
  const entry = asListId(record.id) && entryOf(record, asker);
  return entry ? withEntry(record, { ...asker, wordings: entry.wordings, told }) : record;
}

/** `seen` is the list as this asker gets it, which leaves out what others have reworded. */
export function afterDelivery(list: ListState, seen: ListState, asker: Asker, told: string): ListRecord {
  const { record, topics } = list;
  const isOwn = (index: number): boolean => seen.topics[index]?.packet === topics[index]?.packet;
  const taken = topics.filter((topic, index) => !isUnsettled(topic) && isOwn(index));
  const delivered = [...new Set([...record.delivered, ...taken.map(({ decisionId }) => decisionId)])];
  // The end of the list, its pause and its notes are for an asker whose questions they are about.
  if (!topics.every((_topic, index) => isOwn(index))) return { ...record, delivered };
  const status = listStatusOf(list);
  return compact({
    ...withTold(record, asker, told),
    delivered,
    receiver: compact({ name: asker.name }),
    finished: status === 'complete' || undefined,
    pause: status === 'paused' ? { delivered: true } : undefined,
    // A note is repeated for as long as its pause lasts, in case the first result was lost on the way.
    notes: status === 'paused' ? record.notes : [],
  });
}

/** Keeps what the user has done since. `delivered` stays too: in case the result was read after all, no answer in it is rewritten. */
export function withoutDelivery(record: ListRecord, before: ListRecord, asker: Asker): ListRecord {
  const taken = before.notes.filter(
    (note) => !record.notes.some((kept) => kept.topic === note.topic && kept.text === note.text),
  );
  return compact({
    ...withTold(record, asker, entryOf(before, asker)?.told),
    receiver: undefined,
    finished: before.finished,
    pause: record.pause && { delivered: record.pause.delivered && before.pause?.delivered === true },
    notes: [...taken, ...record.notes],
  });
}
