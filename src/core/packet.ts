import { isObject, type JsonObject } from '../util/json';
import { compareText } from '../util/text';
import type { Outcome, Via } from './api';
import type { Question } from './question';

export type Folder = 'pending' | 'parked' | 'resolved' | 'withdrawn';

export const OPEN_FOLDERS: readonly Folder[] = ['pending', 'parked'];
export const CLOSED_FOLDERS: readonly Folder[] = ['resolved', 'withdrawn'];
/** Where one id is in two folders, the earlier one here counts. */
export const FOLDERS: readonly Folder[] = [...CLOSED_FOLDERS, ...OPEN_FOLDERS];

/** The `withdrawn_reason` of a topic that the user set aside. */
export const SKIPPED = 'skipped';
/** That of a follow-up which an earlier answer has ruled out. */
export const NOT_APPLICABLE = 'not_applicable';

export interface Answer {
  /** The file's `chosen`. */
  key: string;
  label: string;
  /** The offered options that were picked. In a ranking, the best is first. */
  picks: string[];
  typed?: string;
  rationale: string;
  via?: Via;
  name?: string;
}

export interface Remark {
  at?: string;
  by: string;
  text: string;
  /** Absent on the user's. */
  role?: 'agent';
  /** The keys of the options that a reply brought, of those that it replaced, and of one that it came to recommend. */
  added?: string[];
  replaced?: string[];
  recommended?: string;
}

/** A packet in any of its written forms, read into one shape. The option appended for a typed answer is in `answer` alone. */
export interface Packet extends Question {
  id: string;
  folder: Folder;
  /** The path below `.paqad/decisions`. */
  file: string;
  state: 'open' | 'resolved' | 'withdrawn';
  discussion: Remark[];
  createdAt?: string;
  closedAt?: string;
  answer?: Answer;
  withdrawnReason?: string;
  /** It repeats a rule's answer only to say that the rule no longer applies. */
  retired: boolean;
  /** One of paqad-ai's rich packets. */
  rich: boolean;
  /** The checkout's file is gone or out of date, and this is the repository's copy. */
  onlyKept?: true;
  /** What `scopesOf` gives, where that is known without reading the file. */
  scopes?: string[];
  /** The file as parsed. Every write starts from it, so unknown fields survive. */
  raw: JsonObject;
}

/** Something wrong with a file. `cause` is a phrase that follows the file's name. */
export interface Problem {
  /** The path below `.paqad/decisions`. */
  file: string;
  cause: string;
}

export function needsHuman(packet: Packet): boolean {
  return packet.kind === 'approval' || packet.kind === 'permission';
}

export function isRuledOut({ withdrawnReason }: Packet): boolean {
  return withdrawnReason === NOT_APPLICABLE;
}

/** What the user wrote, without an agent's replies. */
export function notesOf({ discussion }: Packet): string[] {
  return discussion.flatMap(({ role, text }) => (role ? [] : text));
}

export function agentSpokeLast({ discussion }: Packet): boolean {
  return discussion.at(-1)?.role === 'agent';
}

/** paqad-ai lets no agent resolve a packet before it has compared the question with earlier decisions. */
export function awaitsEarlierCheck({ raw: { earlier_check: check } }: Packet): boolean {
  return isObject(check) && check.status === 'required';
}

/** Whoever holds only its id may have read other words. */
export function wasReworded({ raw }: Packet): boolean {
  return raw.reworded_at !== undefined;
}

export function outcomeOf({ answer }: Packet): Outcome {
  return answer ? { status: 'resolved', chosen: answer.key, answer: answer.label } : { status: 'withdrawn' };
}

export function oldestFirst(a: Packet, b: Packet): number {
  return compareText(a.createdAt ?? '', b.createdAt ?? '') || compareText(a.id, b.id);
}

export function lastClosedFirst(a: Packet, b: Packet): number {
  return compareText(b.closedAt ?? b.createdAt ?? '', a.closedAt ?? a.createdAt ?? '') || compareText(b.id, a.id);
}
