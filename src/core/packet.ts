import { digestOfJson } from '../util/digest';
import type { JsonObject } from '../util/json';
import { compareText } from '../util/text';
import type { Outcome, Via } from './api';

export type Folder = 'pending' | 'parked' | 'resolved' | 'withdrawn';
export type Kind = 'question' | 'permission' | 'input' | 'approval';

export const OPEN_FOLDERS: readonly Folder[] = ['pending', 'parked'];
export const CLOSED_FOLDERS: readonly Folder[] = ['resolved', 'withdrawn'];
/** Where one id is in two folders, the earlier one here counts. */
export const FOLDERS: readonly Folder[] = [...CLOSED_FOLDERS, ...OPEN_FOLDERS];

/** The `withdrawn_reason` of a topic that the user set aside. */
export const SKIPPED = 'skipped';

export interface Option {
  key: string;
  label: string;
  description?: string;
  preview?: string;
  tradeOff?: string;
  evidence?: JsonObject;
}

export interface Answer {
  /** The file's `chosen`. */
  key: string;
  label: string;
  /** The offered options that were picked. */
  picks: string[];
  typed?: string;
  rationale: string;
  via?: Via;
  name?: string;
}

export interface Collection {
  id: string;
  title?: string;
  topic: string;
  label?: string;
  /** Counts from 1. */
  position: number;
  size: number;
}

export interface Remark {
  at?: string;
  by: string;
  text: string;
}

/** A packet in any of its written forms, read into one shape. */
export interface Packet {
  id: string;
  folder: Folder;
  /** The path below `.paqad/decisions`. */
  file: string;
  state: 'open' | 'resolved' | 'withdrawn';
  category: string;
  title: string;
  context: string;
  /** What was offered. The option appended for a typed answer is in `answer` alone. */
  options: Option[];
  recommendation?: string;
  recommendationReason?: string;
  kind?: Kind;
  allowCustom: boolean;
  multiSelect: boolean;
  collection?: Collection;
  task?: string;
  blocking: boolean;
  files: string[];
  askedBy?: string;
  discussion: Remark[];
  supersedes?: string;
  createdAt?: string;
  closedAt?: string;
  answer?: Answer;
  withdrawnReason?: string;
  /** One of paqad-ai's rich packets. */
  rich: boolean;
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

export function outcomeOf({ answer }: Packet): Outcome {
  return answer ? { status: 'resolved', chosen: answer.key, answer: answer.label } : { status: 'withdrawn' };
}

/** Changes whenever what the user would be agreeing to changes. */
export function wordingOf(packet: Packet): string {
  const options = packet.options.map(({ key, label, description }) => [key, label, description]);
  return digestOfJson([
    packet.title,
    packet.context,
    options,
    packet.recommendation,
    packet.allowCustom,
    packet.multiSelect,
  ]);
}

export function oldestFirst(a: Packet, b: Packet): number {
  return compareText(a.createdAt ?? '', b.createdAt ?? '') || compareText(a.id, b.id);
}

export function lastClosedFirst(a: Packet, b: Packet): number {
  return compareText(b.closedAt ?? b.createdAt ?? '', a.closedAt ?? a.createdAt ?? '') || compareText(b.id, a.id);
}
