// Whether a record stands, and which records it says that it replaces or was replaced by.
import { compareText } from '../../util/text';
import { LINK, type Line } from './outline';
import type { RecordState, Reference, Stated } from './record';

/** In the order of a record's life, so that the latest of several can be told. adr-tools spelt it "superceded". */
const WORDS: [RecordState, RegExp][] = [
  ['proposed', /^(proposed|proposals?|drafts?|rfc|open|pending|wip|on hold|deferred|(in|under) (review|discussion))\b/],
  ['accepted', /^(accepted|approved|adopted|agreed|decided|active|implemented|done|final|amended)\b/],
  ['rejected', /^(rejected|declined|withdrawn|abandoned|cancell?ed|not accepted)\b/],
  ['deprecated', /^(deprecated|obsoleted?|outdated|retired|reverted|reversed|revoked|archived?|no longer)\b/],
  ['superseded', /^(super[sc]ee?ded|replaced)\b/],
];
const DAY = /\d{4}-\d\d-\d\d/g;
const ENDED: (RecordState | undefined)[] = ['rejected', 'deprecated', 'superseded'];
const CLAUSE_END = /[,;.(→|·]|->| [-–—] | (?:but|and|then|later|now) /;
const LEAD_IN =
  /^((note|update|warning|caution|important|but|and|later|then|now|this( adr| decision| record)?|it|is|was|has been)\P{L}+)+/u;
const GOES_ON = /^(\s*:| (on|in|since|by|because|as|at|after|due|for|following|with)\b)/;
/** After "rejected" or the like, these show that something else was. */
const SOMETHING_ELSE = /^ (options?|alternatives?|ideas?|approach(es)?|the|an?|our)\b/;
const EMPTY_FIELD = /^[\p{L} _-]+:[\s\p{P}~]*((none|n\/a|no|false|null|nothing|tbd)( yet)?\p{P}*)?$/iu;
const UNTICKED = /(\[ ?\]|☐)[^[☐☑☒]*/g;
/** What a record says in brackets of the one that it replaces. */
const OF_ANOTHER = /\b(super[sc]ee?des|replaces|obsoletes|amends)\b[^.;(]{0,200}\([^)]{0,200}\)/gi;
const IN_PART = /\b(partial(ly)?|partly|in parts?)\b/i;
const REPLACED_BY = /\b(?:super[sc]ee?ded|replaced|obsoleted)[-_ ]?(?:on \S+ )?by\b/i;
const REPLACES = /\b(?:super[sc]ee?des|replaces|obsoletes)\b/i;
/** Before either, only this makes the record itself the subject. */
const SUBJECT = /^\W*((note|update|warning)\W+)?(this( adr| decision| record| one)?( is| was| has been)?( now)? )?$/i;
/** One of a run of references: a link, a decision's id, a file's name or a number. */
const REFERENCE = new RegExp(
  `(?:[\\s:,&["']|\\band\\b|\\([^()]*\\))*(?:(?:adr[-_ ]?\\d* ?)?(${LINK})|(D-[A-Z0-9]+\\b|[\\w./-]*\\d-[a-z][\\w.-]*\\w|adr[-_ ]?#?\\d+|#?\\d+(?![\\w-]| +(?!and\\b)[a-z])))`,
  'giy',
);

type Status = Pick<Stated, 'state' | 'status'>;

/** Without what may come before the word that matters: an emoji, a bullet, a date. */
function bare(clause: string): string {
  return clause
    .replace(DAY, '')
    .replace(/^\P{L}+/u, '')
    .toLowerCase();
}

export function stateNamed(clause: string): RecordState | undefined {
  return WORDS.find(([, word]) => word.test(bare(clause)))?.[0];
}

/** "Rejected on 2026-01-31" is a step in its life. "Rejected options are below" is not, and "Rejected twice" may be. */
function stepIn(clause: string): RecordState | undefined {
  const words = bare(clause).replace(LEAD_IN, '');
  const [state, word = ''] = WORDS.find(([, each]) => each.test(words)) ?? [];
  const rest = words.replace(word, '');
  if (!state || /^( on| in| since)?\P{L}*$/u.test(rest)) return state;
  if (!ENDED.includes(state)) {
    const hasHappened = /\b\d{4}\b/.test(clause) && !/\b(if|once|when|unless|until|pending)\b/.test(rest);
    return hasHappened && GOES_ON.test(rest) ? state : undefined;
  }
  if (SOMETHING_ELSE.test(rest)) return undefined;
  // "Rejected: Mongo" may give a reason, or an option.
  return GOES_ON.test(rest) && !(state === 'rejected' && rest.startsWith(':')) ? state : 'unclear';
}

/** The choices of a template, with none picked. */
export function isUnfilled(text: string): boolean {
  const choices = text.split(/ or /.test(text) ? /[|/,]| or / : /[|/]/);
  return new Set(choices.flatMap((choice) => stateNamed(choice) ?? [])).size > 1;
}

/** A note at a record's top that it does not stand, such as "Deprecated. We no longer do this." */
export function isCaveat({ text, marked }: Line): boolean {
  const [opening = ''] = marked.split(CLAUSE_END);
  const words = bare(opening).replace(LEAD_IN, '');
  const isEnd = ENDED.includes(stateNamed(words)) && stepIn(opening) !== undefined;
  const isDraft = /^(draft|proposed|proposal|wip)\W*$/.test(words);
  return (isEnd || isDraft) && !EMPTY_FIELD.test(text) && !IN_PART.test(marked);
}

/** Without the boxes that are not ticked, and the fields that are not filled in. */
function filledIn(lines: Line[]): Line[] {
  const ticked = (text: string): string => text.replace(UNTICKED, '').replace(/\[x\]/gi, '').trim();
  // What follows a label may be on the next line.
  const isEmpty = ({ text }: Line, at: number): boolean =>
    at > 0 && EMPTY_FIELD.test(text) && (!text.endsWith(':') || (lines[at + 1]?.text.includes(':') ?? true));
  return lines
    .filter((line, at) => !isEmpty(line, at))
    .map(({ text, marked, links }) => ({ text: ticked(text), marked: ticked(marked), links }))
    .filter(({ text }) => text !== '');
}

function isPartial({ marked }: Line): boolean {
  return IN_PART.test(marked) && /super[sc]e|replaced/i.test(marked);
}

interface Step extends Status {
  day?: string;
}

function stepsIn({ text, marked }: Line, opening?: RecordState): Step[] {
  const days = marked.match(DAY) ?? [];
  const clauses = marked.replace(OF_ANOTHER, '').split(CLAUSE_END);
  const first = clauses.findIndex((clause) => bare(clause) !== '');
  return clauses.flatMap((clause, at) => {
    const state = (at === first && opening) || stepIn(clause);
    // Work on a record, however late, does not bring it back.
    const isWork = state === 'accepted' && !/^(accepted|approved|adopted)/.test(bare(clause));
    const day = clause.match(DAY)?.[0] ?? (days.length === 1 ? days[0] : undefined);
    return state ? { state, status: text, day: isWork ? undefined : day } : [];
  });
}

/** The state that the lines of a status give, and the line that says so. */
export function statusIn(lines: Line[]): Status | undefined {
  const isOwn = ({ marked }: Line): boolean => !/^\W*(super[sc]ee?des|replaces|obsoletes|amends)\b/i.test(marked);
  if (!lines.some(isOwn)) return undefined;
  const filled = filledIn(lines);
  const first = filled.find(isOwn);
  if (!first || isUnfilled(first.text)) return { state: 'unclear', status: first?.text ?? 'unclear' };
  const opening = stateNamed(first.text);
  const isAmended = isPartial(first) && (opening === 'superseded' || opening === undefined);
  const steps = filled.flatMap((line): Step[] => {
    if (!isPartial(line)) return stepsIn(line, line === first ? opening : undefined);
    return line === first ? [{ state: isAmended || !opening ? 'accepted' : opening, status: line.text }] : [];
  });
  const age = ({ state }: Step): number => WORDS.findIndex(([each]) => each === state);
  const isDated = steps.every(({ day }) => day);
  const [last] = steps.toSorted((a, b) => (isDated ? compareText(b.day ?? '', a.day ?? '') : 0) || age(b) - age(a));
  const doubt = last?.state === 'accepted' ? steps.find(({ state }) => state === 'unclear') : undefined;
  return doubt ?? last ?? { state: opening ?? 'unclear', status: first.text };
}

/** A record with no status stands, so one that is not where the tools put it must still be found. */
export function strayStatusIn(title: string, lines: Line[]): Status | undefined {
  const tags = [...title.matchAll(/[([](\w+)[)\]]|^(\w+):/g)].map(([, tag, prefix]) => tag ?? prefix ?? '');
  const labelled = lines.flatMap(({ text }, at) => {
    const [label] =
      /^\P{L}*(?:(?:adr|current|decision) |(?:date|authors?|deciders):.* )?(?:status|state|statut|estado)\b[\s:=–—"-]*/iu.exec(
        text,
      ) ?? [];
    return label === undefined ? [] : text.slice(label.length) || (lines[at + 1]?.text ?? '');
  });
  const status = labelled.find((text) => stateNamed(text)) ?? tags.find((tag) => stateNamed(tag));
  if (status !== undefined) return statusIn([{ text: status, marked: status, links: [] }]);
  const isEmptied =
    lines.some(({ text }) => /^status:?$/i.test(text)) && !lines.some(({ text }) => REPLACES.test(text));
  return isEmptied ? { state: 'unclear', status: 'unclear' } : undefined;
}

/** Undefined if the line does not say so of this record. In a status, the record is the subject of everything. */
function referencesAfter(verb: RegExp, { marked, links }: Line, isStatus: boolean): Reference[] | undefined {
  const found = verb.exec(marked);
  if (!found || IN_PART.test(marked)) return undefined;
  const before = marked.slice(0, found.index);
  if (!SUBJECT.test(before) && !(isStatus && !/\b(be|not|if|when|once|which)\b/i.test(before))) return undefined;
  let next = before.split(LINK).length - 1;
  return [...marked.slice(found.index + found[0].length, found.index + 500).matchAll(REFERENCE)].flatMap(
    ([, link, text = '']) => (link ? (links[next++] ?? []) : { text }),
  );
}

export function replacedByIn(line: Line, isStatus: boolean): Reference[] {
  return referencesAfter(REPLACED_BY, line, isStatus) ?? [];
}

export function replacesIn(line: Line, isStatus: boolean): Reference[] {
  return referencesAfter(REPLACES, line, isStatus) ?? [];
}
