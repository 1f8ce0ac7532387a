import picomatch from 'picomatch/posix';

/** Each one more makes a failing match slower by the length of the path. */
const MOST_WILDCARDS = 6;
const LONGEST_GLOB = 300;

const patterns = new Map<string, RegExp | undefined>();

/** Brackets and parentheses make no glob: `app/(shop)/[id]` is a folder's name. */
export function hasWildcard(path: string): boolean {
  return /[*?]|\{[^{}]*,/.test(path);
}

export function isTooIntricate(glob: string): boolean {
  return glob.length > LONGEST_GLOB || (glob.match(/\*+|\{/g) ?? []).length > MOST_WILDCARDS;
}

/** Matches what a glob names, and all below that. As in `.gitignore`, one without a slash holds in every folder. */
export function globPattern(glob: string): RegExp | undefined {
  if (!patterns.has(glob)) patterns.set(glob, hasWildcard(glob) && !isTooIntricate(glob) ? compile(glob) : undefined);
  return patterns.get(glob);
}

function compile(glob: string): RegExp {
  const literal = glob.replace(/[()[\]|]/g, '\\$&');
  const whole = glob.includes('/') ? literal : `**/${literal}`;
  const sources = [whole, ...(whole.endsWith('**') ? [] : [`${whole}/**`])].map(
    (each) => picomatch.makeRe(each, { dot: true, noextglob: true, nonegate: true }).source,
  );
  return new RegExp(sources.join('|'));
}
