import { codeSpan, mapCode } from './code';

// Terminal escapes and the direction overrides that can make text read as something else.
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text that does nothing when printed. Line feeds and tabs stay. */
export function stripControls(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(CONTROLS, '\ufffd');
}

export function oneLine(text: string, maxLength: number = Infinity): string {
  const line = stripControls(text).replace(/\s+/g, ' ').trim();
  return line.length <= maxLength ? line : `${line.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A title on one line. It loses its middle, since what tells it from another is often at its end. */
export function abridged(text: string, maxLength: number): string {
  const line = oneLine(text);
  if (line.length <= maxLength) return line;
  const end = line.slice(-Math.floor(maxLength * 0.4)).replace(/^\S{0,20} |^[\udc00-\udfff]/, '');
  return `${oneLine(line, maxLength - end.length - 1)} ${end}`;
}

/** A value as an error message shows it. */
export function quote(text: string): string {
  return `"${oneLine(text.slice(0, 400), 80)}"`;
}

/** Text that Markdown shows literally: no markup, links, autolinks, mentions or `$(icon)`s. */
export function escapeMarkdown(text: string): string {
  return stripControls(text)
    .replace(/[\\`*_[\]<>#|~&$@!]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replace(
      /^([ \t]*)([-+=]|\d+[.)])/gm,
      (_line, _indent, marker: string) => `${marker.slice(0, -1)}\\${marker.slice(-1)}`,
    );
}

/** The same for one line, whose `code` stays code. */
export function escapeAroundCode(line: string): string {
  // Words that follow code start no line, so a dash there keeps the space before it.
  const escape = (words: string, index: number): string =>
    index === 0 ? escapeMarkdown(words) : escapeMarkdown(`x${words}`).slice(1);
  return mapCode(line, escape, codeSpan);
}

/** Its runs of letters and digits, in lower case. */
export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function slug(text: string): string {
  const words = wordsIn(text.slice(0, 200).normalize('NFKD').replace(/\p{M}/gu, ''));
  return [...words.slice(0, 6).join('-')].slice(0, 48).join('');
}

/** `base`, or the first of `base-2`, `base-3`, … that is free. */
export function unusedKey(base: string, taken: readonly string[]): string {
  let key = base;
  for (let suffix = 2; taken.includes(key); suffix++) key = `${base}-${suffix}`;
  return key;
}

export function sameText(a: string, b: string): boolean {
  return a.trim().normalize().toLowerCase() === b.trim().normalize().toLowerCase();
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
