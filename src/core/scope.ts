// The files that a decision is about. A scope is one path, folder or glob.
import { globPattern } from '../util/glob';
import { FILE_MENTION, projectPath, splitFileLink } from '../util/paths';
import { MARKDOWN_LENGTH } from '../util/sizes';
import type { Packet } from './packet';
import { ownContext } from './question';

const FENCED = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))/gm;
const LINK_TARGET = /(?<!!)\[[^[\]\n]{0,200}\]\(<?([^()<>\n]{1,300})>?\)/g;

const scopes = new WeakMap<Packet, string[]>();

function linkedIn(context: string): string[] {
  const prose = context.slice(0, MARKDOWN_LENGTH).replace(FENCED, '');
  // Trying the pattern at every word would be most of the time that a long history takes.
  const dotted = prose.split(/\s+/).filter((word) => /\.[a-z]/i.test(word));
  return [
    ...[...prose.matchAll(LINK_TARGET)].map(([, target = '']) => target.replaceAll('%20', ' ')),
    ...(dotted.join(' ').match(FILE_MENTION) ?? []),
  ];
}

/** As the project names it, without a line or a final slash. Undefined if it leads outside. */
export function asScope(path: string): string | undefined {
  return projectPath('/project', splitFileLink(path.trim()).path)?.replace(/\/$/, '').normalize();
}

/** What it names, in `files` or in paqad-ai's evidence, and what its context links. */
export function scopesOf(packet: Packet): string[] {
  const known = scopes.get(packet);
  if (known) return known;
  const evidence = packet.options.flatMap(({ evidence }) => (typeof evidence?.file === 'string' ? evidence.file : []));
  const named = [...packet.files, ...evidence, ...linkedIn(ownContext(packet) ?? '')];
  const found = [...new Set(named.flatMap((path) => asScope(path) ?? []))];
  scopes.set(packet, found);
  return found;
}

export function covers(scope: string, file: string): boolean {
  return `${file}/`.startsWith(`${scope}/`) || (globPattern(scope)?.test(file) ?? false);
}
