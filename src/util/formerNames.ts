// What a file was called before. The file hook uses this at every call, so it imports nothing.

export interface Move {
  from: string;
  /** An ISO time. Absent while it is not committed. */
  at?: string;
}

export interface Name {
  path: string;
  /** The move that ended this name. Absent on the current one. */
  ended?: Move;
}

/** A file that was moved back and forth, in folders that were too, has no end of names. */
const MOST_NAMES = 50;
/** Sorts after any ISO time. */
export const ALWAYS = '~';

/** The path, and each folder above it. */
export function pathsUp(path: string): string[] {
  const parts = path.split('/');
  return parts.map((_part, up) => parts.slice(0, parts.length - up).join('/'));
}

/** The current name first. `movesTo` gives what has become a file or a folder of that name. */
export function namesOf(file: string, movesTo: (path: string) => readonly Move[]): Name[] {
  const names = new Map<string, Name>([[file, { path: file }]]);
  for (const { path, ended } of names.values())
    // A folder's move says more than those of its files.
    for (const moved of pathsUp(path).reverse())
      for (const move of movesTo(moved)) {
        const former = move.from + path.slice(moved.length);
        // What took a name after this file had left it is another file.
        const isEarlier = (move.at ?? ALWAYS) <= (ended?.at ?? ALWAYS);
        if (isEarlier && !names.has(former) && names.size < MOST_NAMES)
          names.set(former, { path: former, ended: move });
      }
  return [...names.values()];
}

/** The folder that a glob starts in, or else the path itself. */
export function baseOf(scope: string): string {
  const wildcard = scope.search(/[*?{]/);
  return wildcard < 0 ? scope : scope.slice(0, Math.max(0, scope.lastIndexOf('/', wildcard)));
}

/**
 * Until when naming a scope, which covers this name, meant this file. A file that leaves a folder leaves what was
 * decided for the folder, and a new file of the old name has what was decided since.
 */
export function meantUntil(
  scope: string,
  { path, ended }: Name,
  exists: (path: string) => boolean,
): string | undefined {
  if (!ended) return ALWAYS;
  const hasMoved = scope === path || `${baseOf(scope)}/`.startsWith(`${ended.from}/`);
  if (!hasMoved) return undefined;
  return exists(baseOf(scope)) ? (ended.at ?? ALWAYS) : ALWAYS;
}
