import { isAbsolute, posix, relative, sep } from 'node:path';

/** What may be a file's name in a text, such as `src/cart.ts:40`. */
export const FILE_MENTION =
  /(?<![\p{L}\p{N}_./:@\\-])(?:[\p{L}\p{N}_.@-]{1,80}\/){0,20}[\p{L}\p{N}_.-]{1,80}\.[a-z][a-z0-9]{0,9}(?::\d+(?:[:-]\d+)?|#L\d+)?(?![\p{L}\p{N}_/])/giu;

/**
 * A path relative to the project, with forward slashes.
 * Undefined if it leads outside. It reads the text alone, so a caller that opens the file also checks for links.
 */
export function projectPath(root: string, path: string): string | undefined {
  const base = `${slashed(root).replace(/\/$/, '')}/`;
  const given = slashed(path.trim());
  const start = given.slice(0, base.length);
  // A drive or a network share means Windows, which ignores letter case.
  const inside = /^([a-z]:|\/)\//i.test(base) ? start.toLowerCase() === base.toLowerCase() : start === base;
  const below = posix.normalize(inside ? given.slice(base.length) : given);
  // Windows drops the dots and spaces that end a name, so it can read ".. " as "..".
  const leaves = /^(\/|~\/|[a-z]:|[a-z][a-z+.-]*:\/)|(^|\/)\.\. *(\/|$)/i.test(below) || below.includes('\0');
  return leaves || below === '.' || below === './' ? undefined : below;
}

/** With forward slashes, and without what `\\?\C:\` or a URI's `/C:/` puts before a drive. */
function slashed(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(\/\/\?)?\/(?=[a-z]:\/)/i, '');
}

/** Parts a link such as `src/cart.ts:40` into its path and line. */
export function splitFileLink(link: string): { path: string; line?: number } {
  const place = /(?::|#L)(\d+)(?:[:-]L?\d+)?$/.exec(link);
  return place ? { path: link.slice(0, place.index), line: Number(place[1]) } : { path: link };
}

/** The name of a JSON file without its ending, in whatever case that is written. */
export function jsonStem(name: string): string {
  return name.slice(0, -'.json'.length);
}

export function contains(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below !== '..' && !below.startsWith(`..${sep}`) && !isAbsolute(below);
}
