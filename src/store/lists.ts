import { DecisionError } from '../core/errors';
import { asListId, asPacketId, mintedAt } from '../core/ids';
import {
  hasClosedTopic,
  isBorrowed,
  shapeOf,
  stateOfPacket,
  topicRecordIn,
  type ListRecord,
  type ListState,
  type TopicRecord,
  type TopicState,
} from '../core/list';
import { CLOSED_FOLDERS, oldestFirst, type Packet } from '../core/packet';
import { upgradedWording, wordingOf } from '../core/question';
import { idOfFileName } from '../core/readPacket';
import { violationOf } from '../core/validate';
import { statOf } from '../util/fs';
import { compact, isObject } from '../util/json';
import { listOf } from '../util/lenient';
import { jsonStem } from '../util/paths';
import { DAY_MS, MIB } from '../util/sizes';
import { checkoutOrHeir } from './checkouts';
import { latestVersion } from './closed/queries';
import type { Files } from './files';
import { keptIn } from './kept/copies';
import { keepRoster, withLostTopics } from './kept/rosters';
import { FINISHED, LISTS } from './layout';
import { offRecordIds } from './offRecord';
import { describeProblem, findPacket, loadPacket, scanOpen } from './packets';
import type { Transaction } from './write/transaction';

/** Allows for another machine's clock when ruling out packets by the age of their id. */
const CLOCK_SKEW_MS = DAY_MS;

/** Several askers may use one title and one set of topic ids, and each looks for its own last list. */
const FINISHED_ALIKE = 15;

function loadRecord(files: Files, folder: string, id: string): ListRecord | undefined {
  const read = (json: unknown): ListRecord | undefined =>
    violationOf('listRecord', json) ? undefined : (json as ListRecord);
  const record = files.load(`${folder}/${id}.json`, read, 16 * MIB)?.value;
  return record?.id === id ? record : undefined;
}

/** Whether this checkout has a record of its own of a list. */
export function hasRecord(files: Files, id: string): boolean {
  return [LISTS, FINISHED].some(
    (folder) => files.layout.hasFolder(folder) && statOf(files.layout.path(`${folder}/${id}.json`)) !== undefined,
  );
}

export function listIdOf(packet: Packet): string {
  return packet.collection?.id ?? packet.id;
}

function topicRecordOf(packet: Packet): TopicRecord {
  return { id: packet.collection?.topic ?? packet.id, decisionId: packet.id, wording: wordingOf(packet) };
}

function closedMembers(files: Files, id: string): Packet[] {
  const earliest = (mintedAt(id) ?? 0) - CLOCK_SKEW_MS;
  const mayBeMember = (name: string): boolean => (mintedAt(idOfFileName(name) ?? '') ?? Infinity) >= earliest;
  const own = CLOSED_FOLDERS.flatMap((folder) =>
    files
      .names(folder)
      .filter(mayBeMember)
      .flatMap((name) => loadPacket(files, folder, name)?.value ?? []),
  );
  const kept = keptIn(files, CLOSED_FOLDERS).filter(({ checkout }) => checkoutOrHeir(files, checkout) === files);
  const local = offRecordIds(files).flatMap(
    (each) => (mayBeMember(`${each}.json`) && findPacket(files, each)?.value) || [],
  );
  return [...local, ...kept.map(({ packet }) => packet), ...own].filter((packet) => packet.collection?.id === id);
}

/** A record from packets alone: for a lone packet, a list from another machine, or after `.local` was lost. */
function rebuild(id: string, members: Packet[]): ListRecord | undefined {
  const [first] = members.sort(oldestFirst);
  if (!first) return undefined;
  const latest = new Map(members.map((packet) => [topicRecordOf(packet).id, packet]));
  const packets = [...latest.values()].sort((a, b) => (a.collection?.position ?? 0) - (b.collection?.position ?? 0));
  const closed = packets.filter(({ state }) => state !== 'open');
  return compact({
    id,
    title: first.collection?.title,
    askedBy: first.askedBy,
    askedAt: first.createdAt ?? new Date(0).toISOString(),
    topics: packets.map(topicRecordOf),
    // Nobody knows whether these were delivered. Taking it that they were keeps their files as they are.
    delivered: closed.map((packet) => packet.id),
    finished: closed.length === packets.length || undefined,
    notes: [],
    offers: [],
  });
}

export function listStateOf(files: Files, record: ListRecord): ListState {
  const topics = record.topics.map(({ id, decisionId, wording }): TopicState => {
    const loaded = findPacket(files, decisionId);
    const packet = loaded?.value;
    const state = packet ? stateOfPacket(packet) : loaded ? 'unreadable' : 'missing';
    return { id, decisionId, wording: upgradedWording(wording, packet), packet, state };
  });
  return { record: { ...record, topics: topics.map(topicRecordIn) }, topics };
}

/** A list by its id, or the list that a packet is in. A lone packet is a list of one. */
export function findList(files: Files, named: string, open?: Packet[]): ListState | undefined {
  const id = asListId(named) ?? asPacketId(named);
  if (!id) return undefined;
  const packet = asPacketId(id) ? findPacket(files, id)?.value : undefined;
  if (packet?.collection) return findList(files, packet.collection.id, open);
  const stored = loadRecord(files, LISTS, id) ?? loadRecord(files, FINISHED, id);
  if (asPacketId(id)) {
    // A sign-off can be reworded, and the packet knows its wording best.
    const record =
      stored && packet
        ? { ...stored, topics: [topicRecordOf(packet)] }
        : (stored ?? rebuild(id, packet ? [packet] : []));
    return record && listStateOf(files, record);
  }

  const members = (open ?? scanOpen(files).packets).filter((member) => member.collection?.id === id);
  const rebuilt = stored ? undefined : rebuild(id, [...closedMembers(files, id), ...members]);
  const record = stored ?? (rebuilt && withLostTopics(files, rebuilt));
  if (!record) return undefined;
  // Git can bring open packets that this machine's record has never heard of.
  const known = new Set(record.topics.map(({ decisionId }) => decisionId));
  const topics = [...record.topics];
  for (const member of members.filter((packet) => !known.has(packet.id))) {
    const topic = topicRecordOf(member);
    topics.push(topics.some((other) => other.id === topic.id) ? { ...topic, id: member.id } : topic);
  }
  return listStateOf(files, { ...record, topics });
}

export function requireList(files: Files, id: string): ListState {
  const list = findList(files, id);
  if (list) return list;
  const [problem] = (asPacketId(id) && findPacket(files, id)?.problems) || [];
  if (problem) throw new DecisionError('storage', describeProblem(problem));
  throw new DecisionError(
    'not_found',
    `There is no list or decision ${id} in this project. Check the id with list_open_decisions and a limit, or ask anew without one.`,
  );
}

/** The list with each answer that has since been changed replaced by the one that stands. */
export function withLatestAnswers(files: Files, list: ListState): ListState {
  const topics = list.topics.map(({ id, decisionId, wording, packet }) => ({
    id,
    decisionId: packet && packet.state !== 'open' ? latestVersion(files, packet).id : decisionId,
    wording,
  }));
  const changed = topics.some(({ decisionId }, index) => decisionId !== list.topics[index]?.decisionId);
  return changed ? listStateOf(files, { ...list.record, topics }) : list;
}

/** A packet that was reported as missing can come back, as from a stash. Its answer is then news to the asker. */
export function reopenFinishedList(transaction: Transaction, packet: Packet): void {
  const record = loadRecord(transaction, FINISHED, listIdOf(packet));
  if (!record) return;
  const delivered = record.delivered.filter((id) => id !== packet.id);
  saveList(transaction, compact({ ...record, delivered, finished: undefined }));
}

/** Call it when a topic closes. */
export function keepTopicsOf(transaction: Transaction, { collection }: Packet): void {
  const record = collection && transaction.shared && loadRecord(transaction, LISTS, collection.id);
  if (record) keepRoster(transaction, record);
}

/** Every list that is open, or whose result or offers are still to be dealt with. Oldest first. */
export function activeLists(files: Files, open: Packet[] = scanOpen(files).packets): ListState[] {
  const recorded = files.names(LISTS).map(jsonStem);
  const ids = new Set([...open.map(listIdOf), ...recorded.filter((id) => loadRecord(files, LISTS, id) !== undefined)]);
  const lists = [...ids].flatMap((id) => findList(files, id, open) ?? []);
  const lent = lists.flatMap(({ record, topics }) => topics.filter((topic) => isBorrowed(topic, record)));
  return lists
    .filter(({ record }) => !lent.some(({ decisionId }) => decisionId === record.id))
    .sort((a, b) => a.record.askedAt.localeCompare(b.record.askedAt) || a.record.id.localeCompare(b.record.id));
}

/** The list in which the user sees a packet. One of paqad-ai's may be lent to a dialog's. */
export function listWithTopic(files: Files, { id, collection }: Packet): ListState | undefined {
  const holds = ({ topics }: ListState): boolean => topics.some(({ decisionId }) => decisionId === id);
  return (collection ? undefined : activeLists(files).find(holds)) ?? findList(files, id);
}

function readFinishedIds(json: unknown): string[] {
  return isObject(json) ? [json.id, ...listOf(json.earlier)].flatMap((id) => asListId(id) ?? []) : [];
}

function finishedIds(files: Files, shape: string): string[] {
  return files.load(`${FINISHED}/${shape}.json`, readFinishedIds)?.value ?? [];
}

/** The records of the lists with this title and these topic ids that finished last, newest first. */
export function lastFinished(files: Files, shape: string): ListRecord[] {
  return finishedIds(files, shape).flatMap(
    (id) => loadRecord(files, LISTS, id) ?? loadRecord(files, FINISHED, id) ?? [],
  );
}

/** Finished lists move to a folder of their own, so that asking stays quick however many there have been. */
export function saveList(transaction: Transaction, record: ListRecord): void {
  const [to, from] = record.finished && record.offers.length === 0 ? [FINISHED, LISTS] : [LISTS, FINISHED];
  const before = loadRecord(transaction, LISTS, record.id) ?? loadRecord(transaction, FINISHED, record.id);
  if (JSON.stringify(before) === JSON.stringify(record)) return;
  // A lone packet says everything by itself, until it is paused, a reply changes it or its answer is taken.
  if (!before && asPacketId(record.id) && !record.pause && !record.askers && !record.finished) return;
  if (transaction.shared && !record.finished && hasClosedTopic(listStateOf(transaction, record)))
    keepRoster(transaction, record);
  transaction.put(`${to}/${record.id}.json`, record, { replaces: [`${from}/${record.id}.json`] });
  if (!record.finished || before?.finished || asPacketId(record.id)) return;
  const shape = shapeOf(record.title, record.topics);
  const earlier = finishedIds(transaction, shape)
    .filter((id) => id !== record.id)
    .slice(0, FINISHED_ALIKE);
  transaction.put(`${FINISHED}/${shape}.json`, { id: record.id, earlier }, { durable: false });
}
