// Finds what a session has yet to hear about some files, or about the rules that it has heard.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ALWAYS, meantUntil, namesOf, pathsUp, type Move } from '../../util/formerNames';
import type { Mark, Marks } from './memory';
import { GLOBS_IN, PROJECT, RULE_NOW, type Cached, type Entry, type Globs, type Listed } from './tables';

/** Before a rule's origin, the key of its name, for as long as the session takes it to stand. */
const HEARD_RULE = 'rule ';
const ENDED = 'ended';
const RULES_CHECKED = 'rules';

/** By scope, until when naming it meant one of the files. */
export type Scopes = Map<string, string>;

export function scopesOver(file: string, decisions: Cached, moves: Cached | undefined): Scopes {
  const exists = (path: string): boolean => existsSync(join(decisions.header.root, path));
  const scopes: Scopes = new Map();
  for (const name of namesOf(file, (path) => moves?.get<Move[]>(path) ?? [])) {
    const paths = pathsUp(name.path);
    const globs = [...paths, ''].flatMap((folder) => decisions.get<Globs>(GLOBS_IN + folder) ?? []);
    const matching = globs.flatMap(([glob, pattern]) => (new RegExp(pattern).test(name.path) ? glob : []));
    for (const scope of [...paths, ...matching]) {
      const until = meantUntil(scope, name, exists);
      if (until !== undefined && until > (scopes.get(scope) ?? '')) scopes.set(scope, until);
    }
  }
  return scopes;
}

export interface Untold {
  text: string;
  rule?: boolean;
  /** Where it was found. */
  scope: string;
  /** What to remember once it is told. */
  marks: Mark[];
}

export interface Findings {
  /** Changes to the rules that it has heard, rules for the files, those for the project, and then the rest. */
  untold: Untold[];
  /** By scope, the marks that say that its decisions have been told or counted. */
  counted: Map<string, Mark[]>;
}

function untoldOf({ origin, version, rule, text }: Entry, scope: string, marks: Marks): Untold {
  return {
    text: marks.get(origin) ? `${text} This replaces what you were told of it before.` : text,
    rule: rule !== undefined,
    scope,
    marks: [
      [origin, version],
      [HEARD_RULE + origin, rule ?? ''],
      [RULES_CHECKED, ''],
    ],
  };
}

/** The offsets of the rules that stand for those heard, and a word for each that has none. */
function changesToHeard(decisions: Cached, marks: Marks): (number | Untold)[] {
  if (marks.get(RULES_CHECKED) === decisions.header.rules) return [];
  return [...marks].flatMap<number | Untold>(([key, name]) => {
    if (!key.startsWith(HEARD_RULE) || !name) return [];
    const origin = key.slice(HEARD_RULE.length);
    const offset = decisions.get<number>(RULE_NOW + origin);
    // One that has ended may be kept again.
    if (offset !== undefined || name === ENDED) return offset ?? [];
    const text = `No longer a rule here: ${name}. It was retired or changed, or this branch does not have it.`;
    return {
      text,
      scope: PROJECT,
      marks: [
        [origin, ''],
        [key, ENDED],
        [RULES_CHECKED, ''],
      ],
    };
  });
}

export function untoldIn(scopes: Scopes, decisions: Cached, marks: Marks): Findings {
  const found = new Map<number | Untold, { untold: Untold; rank: number; place: number }>();
  const consider = (offset: number, scope: string, until: string, rank?: number): void => {
    const entry = decisions.recordAt<Entry>(offset);
    if (entry.namedOn > until || marks.get(entry.origin) === entry.version) return;
    rank ??= scope === PROJECT ? 2 : entry.rule === undefined ? 3 : 1;
    found.set(offset, { untold: untoldOf(entry, scope, marks), rank, place: offset });
  };
  for (const change of changesToHeard(decisions, marks))
    if (typeof change === 'number') consider(change, PROJECT, ALWAYS, 0);
    else found.set(change, { untold: change, rank: 0, place: -1 });

  const counted = new Map<string, Mark[]>([[PROJECT, []]]);
  for (const [scope, until] of scopes) {
    const [signature, offsets = []] = decisions.get<Listed>(scope) ?? [];
    const mark: Mark = [`scope ${until} ${scope}`, signature ?? ''];
    if (signature === undefined || marks.get(mark[0]) === signature) continue;
    counted.set(scope, [mark]);
    for (const offset of offsets) if (!found.has(offset)) consider(offset, scope, until);
  }
  const { rules = '' } = decisions.header;
  if (found.size > 0 || marks.get(RULES_CHECKED) !== rules) counted.get(PROJECT)?.push([RULES_CHECKED, rules]);
  const inOrder = [...found.values()].sort((a, b) => a.rank - b.rank || a.place - b.place);
  return { untold: inOrder.map(({ untold }) => untold), counted };
}

/** The first that fit, a line each. */
export function fitting(untold: Untold[], room: number): Untold[] {
  const count = untold.findIndex(({ text }) => (room -= `\n- ${text}`.length) < 0);
  return count < 0 ? untold : untold.slice(0, count);
}
