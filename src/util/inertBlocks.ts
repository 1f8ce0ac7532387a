// Somebody's Markdown with its paragraphs, lists, quotes, tables and code, each written anew from inert lines.
import { fenced } from './code';
import { escapeText, inertLine, inertLines } from './inertLine';
import { oneLine, stripControls } from './text';

const ITEM = /^(\s*)([-*+]|\d{1,9}[.)])[ \t]+(\S.*)/s;
const HEADING = /^ {0,3}#{1,6}[ \t]+(\S.*)/s;
const QUOTED = /^ {0,3}> ?/;
const FENCE = /^([ \t]*)(`{3,}(?!.*`)|~{3,}) ?([\w+#-]{0,20})(.*)/s;
const DEEPEST = 5;

type Kind = 'blank' | 'fence' | 'quote' | 'heading' | 'list' | 'table' | 'text';

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));
}

function startsTable(head: string, rule: string = ''): boolean {
  if (!head.includes('|') || !rule.includes('|')) return false;
  const cells = cellsOf(rule);
  return cells.length === cellsOf(head).length && cells.every((cell) => /^:?-+:?$/.test(cell));
}

function table([head = '', rule = '', ...rows]: string[]): string {
  const width = cellsOf(head).length;
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  // A table is cut at its bars before its code is looked for. Dialects differ on a bar after two backslashes.
  const cell = (text: string): string =>
    text.includes('\\|') ? escapeText(oneLine(text)) : inertLine(text).replace(/\\?\|/g, '\\|');
  const written = (line: string): string => {
    const cells = cellsOf(line);
    // A renderer would drop the cells beyond the head's.
    return row([...cells.slice(0, width - 1), cells.slice(width - 1).join(' | ')].map(cell));
  };
  return [written(head), row(cellsOf(rule)), ...rows.map(written)].join('\n');
}

function indentOf(line: string): number {
  return (/^[ \t]*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length;
}

function dedented(lines: string[], width: number): string[] {
  const indent = new RegExp(`^( {${width}}| *\\t| *)`);
  return lines.map((line) => line.replace(indent, ''));
}

function kindAt(lines: string[], at: number, depth: number): Kind {
  const line = lines[at] ?? '';
  if (line.trim() === '') return 'blank';
  if (FENCE.test(line)) return 'fence';
  if (HEADING.test(line)) return 'heading';
  if (depth < DEEPEST && QUOTED.test(line)) return 'quote';
  if (depth < DEEPEST && ITEM.test(line)) return 'list';
  return startsTable(line, lines[at + 1]) ? 'table' : 'text';
}

/** The block that starts at a line, written anew, and the line after it. */
function blockAt(lines: string[], start: number, depth: number, kind: Kind | 'indented'): [string, number] {
  const first = lines[start] ?? '';
  const kindOf = (at: number): Kind => kindAt(lines, at, depth);
  let end = start + 1;
  const following = (belongs: (line: string, at: number) => boolean): string[] => {
    while (end < lines.length && belongs(lines[end] ?? '', end)) end++;
    return lines.slice(start + 1, end);
  };
  switch (kind) {
    case 'blank':
      return ['', end];
    case 'indented': {
      const code = following((line) => line.trim() === '' || indentOf(line) >= 4);
      return [fenced(dedented([first, ...code], 4).join('\n')), end];
    }
    case 'fence': {
      const [, space = '', marks = '', language, rest = ''] = FENCE.exec(first) ?? [];
      const closes = (line: string): boolean =>
        indentOf(line) < indentOf(space) + 4 && line.trim().startsWith(marks) && /^(`+|~+)$/.test(line.trim());
      const code = dedented(
        following((line) => !closes(line)),
        indentOf(space),
      );
      return [fenced([rest.trim(), ...code].join('\n'), language), end + 1];
    }
    case 'quote': {
      const said = [first, ...following((line) => QUOTED.test(line))].map((line) => line.replace(QUOTED, ''));
      return [`> ${blocks(said, depth + 1).replaceAll('\n', '\n> ')}`, end];
    }
    case 'list': {
      const [, space = '', marker = '', text = ''] = ITEM.exec(first) ?? [];
      const [indent, width] = [indentOf(space), marker.length + 1];
      const runsOn = (at: number): boolean => kindOf(at) === 'text' && kindOf(at - 1) !== 'blank';
      const below = following((line, at) => line.trim() === '' || indentOf(line) >= indent + 2 || runsOn(at));
      // All of an item is indented to its text, whatever it was before: any more or less could let code out of its fence.
      const item = blocks([text, ...dedented(below, indent + width)], depth + 1);
      return [`${marker} ${item.replace(/\n(?!\n)/g, `\n${' '.repeat(width)}`)}`, end];
    }
    // A heading would upset the outline of the document that holds it.
    case 'heading':
      return [`**${inertLine(first.replace(HEADING, '$1'))}**`, end];
    case 'table': {
      const isRow = (line: string, at: number): boolean =>
        at === start + 1 || (line.includes('|') && ['text', 'table'].includes(kindOf(at)));
      return [table([first, ...following(isRow)]), end];
    }
    case 'text':
      return [inertLines([first, ...following((_line, at) => kindOf(at) === 'text')]), end];
  }
}

function blocks(lines: string[], depth: number): string {
  let [written, last] = ['', ''];
  for (let at = 0; at < lines.length;) {
    const found = kindAt(lines, at, depth);
    const mayBeCode = found !== 'blank' && (last !== 'text' || lines[at - 1]?.trim() === '');
    const kind = mayBeCode && indentOf(lines[at] ?? '') >= 4 ? 'indented' : found;
    const [block, end] = blockAt(lines, at, depth, kind);
    // A list stays tight. Only these can follow a paragraph with no empty line, in every dialect.
    const breaksIn = depth > 0 && last === 'text' && /^([-*+] |1[.)] |```+[^`]*\n)/.test(block);
    const isTight = lines[at - 1]?.trim() !== '' && (breaksIn || (last === 'list' && kind === 'list'));
    if (block) [written, last] = [written + (written && (isTight ? '\n' : '\n\n')) + block, kind];
    at = end;
  }
  return written;
}

/** Line breaks are kept. Code stays code, within fences of our own. */
export function inertBlocks(text: string): string {
  return blocks(stripControls(text).split('\n'), 0);
}
