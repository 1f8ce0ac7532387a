// A decision record that the team wrote in Markdown. It is never a packet, and never written.
import { compareText } from '../../util/text';

/** `unclear`: a status in words that we do not know, or none and no outcome either. */
export type RecordState = 'accepted' | 'proposed' | 'rejected' | 'deprecated' | 'superseded' | 'unclear';

/** How one record names another: by a link, by its number or its file's name, or by both. */
export interface Reference {
  text: string;
  href?: string;
}

/** What one file says. All its text is plain, and is yet to be made harmless where it is shown. */
export interface Stated {
  /** Without its number. */
  title: string;
  number?: number;
  /** The chosen option, or how its decision begins. Empty if it has neither. */
  outcome: string;
  rationale: string;
  options: string[];
  /** The rest of its words, for search. */
  body: string;
  /** The project's files that it links or mentions. */
  files: string[];
  /** In its own words. */
  status: string;
  state: RecordState;
  /** ISO text in UTC. */
  date?: string;
  replaces: Reference[];
  replacedBy: Reference[];
  /** The decision that it was exported from. */
  exportOf?: string;
}

export interface DecisionRecord extends Stated {
  source: 'adr';
  /** Relative to the project, with forward slashes. It serves as the record's id. */
  path: string;
  /** Stated in either record. With no `path`, that one is not in the project, and `title` is what this one calls it. */
  supersededBy?: { title: string; path?: string };
}

export function isRecord(entry: object): entry is DecisionRecord {
  return 'source' in entry && entry.source === 'adr';
}

export function stands({ state }: DecisionRecord): boolean {
  return state === 'accepted';
}

const CAVEATS: Record<RecordState, string> = {
  accepted: '',
  proposed: 'Only proposed, not decided',
  rejected: 'Rejected',
  deprecated: 'Deprecated',
  superseded: 'Superseded',
  unclear: 'Not known to be accepted',
};

/** Its outcome, which nobody can take for a decision unless it is one. */
export function guardedOutcome({ state, outcome }: DecisionRecord): string {
  return [CAVEATS[state], outcome].filter(Boolean).join(': ');
}

export function newestRecordFirst(a: DecisionRecord, b: DecisionRecord): number {
  return compareText(b.date ?? '', a.date ?? '') || (b.number ?? 0) - (a.number ?? 0) || compareText(b.path, a.path);
}
