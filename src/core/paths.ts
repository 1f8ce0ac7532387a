import { posix } from 'node:path';

/**
 * A path as packets store it: relative to the project, with forward slashes.
 * Undefined if it leads outside. It reads the text alone, so a caller that opens the file also checks for links.
 */
export function projectPath(root: string, path: string): string | undefined {
  const base = `${root.replaceAll('\\', '/').replace(/\/$/, '')}/`;
  const given = path.trim().replaceAll('\\', '/');
  const onDrive = /^[a-z]:\//i.test(base);
  const inside = onDrive ? given.toLowerCase().startsWith(base.toLowerCase()) : given.startsWith(base);
  const relative = posix.normalize(inside ? given.slice(base.length) : given);
  const leaves = /^(\/|~\/|\.\.(\/|$)|[a-z]:|[a-z][a-z+.-]*:\/)/i.test(relative) || relative.includes('\0');
  return leaves || relative === '.' ? undefined : relative;
}
