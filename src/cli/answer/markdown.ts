// Agents' Markdown as lines of a terminal. As in the panel, HTML stays text and a link only shows where it would lead.
import MarkdownIt, { type Token } from 'markdown-it';
import colours from 'picocolors';
import { MARKDOWN_LENGTH } from '../../util/sizes';
import { oneLine } from '../../util/text';
import { asCode, hang, item, plain, spaced, widthOf, wrap } from './text';

const REMEMBERED_TEXTS = 300;
const COLUMN_GAP = '  ';

const parser = new MarkdownIt({ html: false, linkify: false, maxNesting: 20 });

interface Branch {
  token: Token;
  children: Branch[];
}

function treeOf(tokens: Token[]): Branch[] {
  const levels: Branch[][] = [[]];
  for (const token of tokens) {
    if (token.nesting === -1) levels.pop();
    else {
      const branch = { token, children: token.type === 'inline' ? treeOf(token.children ?? []) : [] };
      levels.at(-1)?.push(branch);
      if (token.nesting === 1) levels.push(branch.children);
    }
  }
  return levels[0] ?? [];
}

function inline({ token, children }: Branch): string {
  const inner = children.map(inline).join('');
  switch (token.type) {
    case 'text':
      return plain(token.content);
    case 'code_inline':
      return asCode(token.content);
    case 'softbreak':
    case 'hardbreak':
      return '\n';
    case 'image':
      return plain(
        `[image: ${[token.content, oneLine(String(token.attrGet('src')), 200)].filter(Boolean).join(', ')}]`,
      );
    case 'strong_open':
    case 'heading_open':
    case 'th_open':
      return colours.bold(inner);
    case 'em_open':
      return colours.italic(inner);
    case 's_open':
      // Many terminals cannot strike through, and the words would then read as meant.
      return `~~${inner}~~`;
    case 'link_open': {
      const target = plain(parser.normalizeLinkText(String(token.attrGet('href') ?? '')));
      return inner === target ? inner : `${inner} ${colours.dim(`(${target})`)}`;
    }
    default:
      return inner;
  }
}

function diffStyle(line: string): (text: string) => string {
  return { '+': colours.green, '-': colours.red, '@': colours.cyan }[line.charAt(0)] ?? String;
}

/** Every space is kept, and the margin shows where a long line goes on. */
export function codeLines(code: string, width: number, language: string = ''): string[] {
  return plain(code)
    .replace(/\n$/, '')
    .split('\n')
    .flatMap((line) => {
      const style = /^(diff|patch)\b/.test(language) ? diffStyle(line) : String;
      return wrap(line, width - 2, 'exactly').map((part, index) => colours.dim(index ? '↪ ' : '│ ') + style(part));
    });
}

/** A table that is too wide becomes one block a row, so that no cell is cut. */
function tableLines({ children }: Branch, width: number): string[] {
  const rows = children.flatMap((section) => section.children).map((row) => row.children.map(inline));
  const [head = [], ...body] = rows;
  const widths = head.map((_cell, column) => Math.max(...rows.map((row) => widthOf(row[column] ?? ''))));
  const lineOf = (row: string[]): string =>
    row.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell))).join(COLUMN_GAP);
  if (widthOf(lineOf(head)) <= width)
    return [lineOf(head), colours.dim(lineOf(widths.map((each) => '─'.repeat(each)))), ...body.map(lineOf)];
  if (body.length === 0) return wrap(head.join(' · '), width);
  return spaced(...body.map((row) => row.flatMap((cell, column) => item('', `${head[column]}: ${cell}`, width))));
}

function listLines({ token, children }: Branch, width: number): string[] {
  const start = Number(token.attrGet('start') ?? 1);
  return children.flatMap((entry, index) => {
    const marker = token.type === 'ordered_list_open' ? `${start + index}. ` : '• ';
    const lines = entry.children.flatMap((child) => block(child, width - marker.length));
    return hang(marker, lines.length > 0 ? lines : ['']);
  });
}

function block(branch: Branch, width: number): string[] {
  const { token, children } = branch;
  switch (token.type) {
    case 'fence':
    case 'code_block':
      return codeLines(token.content, width, token.info);
    case 'bullet_list_open':
    case 'ordered_list_open':
      return listLines(branch, width);
    case 'blockquote_open':
      return spaced(...children.map((child) => block(child, width - 2))).map((line) => colours.dim('> ') + line);
    case 'table_open':
      return tableLines(branch, width);
    case 'hr':
      return [colours.dim('─'.repeat(Math.max(1, width)))];
    default:
      return wrap(inline(branch), width);
  }
}

/** Each key draws the context, a preview and the thread again. */
const drawn = new Map<string, string[]>();

export function markdownLines(text: string, width: number): string[] {
  const key = `${width} ${text}`;
  const known = drawn.get(key);
  if (known) return known;
  if (drawn.size > REMEMBERED_TEXTS) drawn.clear();
  const blocks = treeOf(parser.parse(text.slice(0, MARKDOWN_LENGTH), {})).map((branch) => block(branch, width));
  const rest = text.slice(MARKDOWN_LENGTH);
  const lines = spaced(...blocks, rest && wrap(plain(rest), width, 'kept'));
  drawn.set(key, lines);
  return lines;
}
