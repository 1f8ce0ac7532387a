// A Markdown text as sections of plain lines.
import MarkdownIt, { type Token } from 'markdown-it';
import type { Reference } from './record';

/** Stands for a link in `Line.marked`, so that the words of another record's title are not taken for this one's. */
export const LINK = '\ufffc';

export interface Line {
  text: string;
  marked: string;
  links: Required<Reference>[];
}

export interface Block {
  lines: Line[];
  /** How many lists it is in. */
  depth: number;
}

export interface Section {
  heading: Line;
  /** 0 for what comes before any heading. */
  level: number;
  blocks: Block[];
  code: string[];
  /** The code within its lines. */
  spans: string[];
}

const parser = new MarkdownIt({ html: true });

function emptyLine(): Line {
  return { text: '', marked: '', links: [] };
}

/** Comments and what is struck out are left out. */
function linesIn(tokens: Token[]): Line[] {
  let line = emptyLine();
  const lines = [line];
  let link: Required<Reference> | undefined;
  let isStruck = false;
  for (const token of tokens) {
    const { type, content } = token;
    if (type === 's_open' || type === 's_close') isStruck = type === 's_open';
    else if (isStruck || (type === 'html_inline' && content.startsWith('<!--'))) continue;
    else if (type === 'link_open') {
      line.links.push((link = { text: '', href: String(token.attrGet('href') ?? '') }));
      line.marked += LINK;
    } else if (type === 'link_close') link = undefined;
    else if (type.endsWith('break') || (type === 'html_inline' && /^<br\b/i.test(content))) {
      if (link) line.text += ' ';
      else lines.push((line = emptyLine()));
    } else {
      const words = content.replaceAll(LINK, '').replace(/\s/g, ' ');
      line.text += words;
      if (link) link.text += words;
      else line.marked += words;
    }
  }
  return lines
    .map(({ text, marked, links }) => ({ text: text.trim(), marked: marked.trim(), links }))
    .filter(({ text }) => text !== '');
}

function joined(lines: Line[], between: string): Line {
  return {
    text: lines.map(({ text }) => text).join(between),
    marked: lines.map(({ marked }) => marked).join(between),
    links: lines.flatMap(({ links }) => links),
  };
}

function asOneLine(lines: Line[]): Line {
  return joined(lines, ' ');
}

export function textOfBlock({ lines }: Block): string {
  return asOneLine(lines).text;
}

/** A line in parts, each with its own links. */
export function splitLine({ text, marked, links }: Line, between: RegExp): Line[] {
  const [texts, left] = [text.split(between), [...links]];
  return marked
    .split(between)
    .map((part, at) => ({ text: texts[at] ?? '', marked: part, links: left.splice(0, part.split(LINK).length - 1) }));
}

export function lineOf(markdown: string): Line {
  return asOneLine(linesIn(parser.parseInline(markdown, {})[0]?.children ?? []));
}

/** A table of names and values, either way round, reads as lines of "name: value". */
function tableLines(rows: Line[][]): Line[] {
  const [names = [], values = []] = rows;
  const isAcross = rows.length === 2 && (names.length > 2 || names.every(({ text }) => /^(status|date)$/i.test(text)));
  const pairs = isAcross ? names.map((name, at) => [name, values[at] ?? emptyLine()]) : rows;
  return pairs.map((cells) => joined(cells, cells.length === 2 ? ': ' : ' | '));
}

function htmlLines(html: string): Line[] {
  const shown = html.replace(/<!--[^]*?(-->|$)|<(style|script)\b[^]*/gi, '');
  const plain = (part: string): Line => lineOf(part.replace(/<[^<>]*>/g, ''));
  const rows = shown.split(/<tr\b[^<>]*>/i).slice(1);
  const cellsIn = (row: string): string[] => row.split(/<t[dh]\b[^<>]*>/i).slice(1);
  const lines =
    rows.length > 0
      ? tableLines(rows.map((row) => cellsIn(row).map(plain)))
      : shown.split(/\n|<br\b[^<>]*>/i).map(plain);
  return lines.filter(({ text }) => text !== '');
}

export function sectionsOf(markdown: string): Section[] {
  let section: Section = { heading: emptyLine(), level: 0, blocks: [], code: [], spans: [] };
  const sections = [section];
  let [depth, heading] = [0, 0];
  let rows: Line[][] = [];
  for (const { type, tag, content, children, nesting, level } of parser.parse(markdown, {})) {
    if (tag === 'li') depth += nesting;
    else if (type === 'heading_open' && level === 0) heading = Number(tag.slice(1));
    else if (type === 'tr_open') rows.push([]);
    else if (type === 'fence' || type === 'code_block') section.code.push(content);
    else if (type === 'table_close') {
      section.blocks.push({ lines: tableLines(rows), depth });
      rows = [];
    } else if (type === 'inline' || type === 'html_block') {
      const lines = children ? linesIn(children) : htmlLines(content);
      for (const child of children ?? []) if (child.type === 'code_inline') section.spans.push(child.content);
      if (heading > 0)
        sections.push((section = { heading: asOneLine(lines), level: heading, blocks: [], code: [], spans: [] }));
      else if (rows.length > 0) rows.at(-1)?.push(asOneLine(lines));
      else if (lines.length > 0) section.blocks.push({ lines, depth });
      heading = 0;
    }
  }
  return sections;
}
