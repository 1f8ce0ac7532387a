// Reads one record, as adr-tools, MADR or log4brains lay it out.
import { posix } from 'node:path';
import { parseDocument } from 'yaml';
import { readDate } from '../../util/dates';
import { unlessItFails } from '../../util/fs';
import { isObject } from '../../util/json';
import { textsOf } from '../../util/lenient';
import { FILE_MENTION, projectPath, splitFileLink } from '../../util/paths';
import { oneLine } from '../../util/text';
import { stemOfFile } from './folders';
import { outcomeIn, PLACEHOLDER } from './outcome';
import { lineOf, sectionsOf, splitLine, textOfBlock, type Line, type Section } from './outline';
import type { Stated } from './record';
import { isCaveat, isUnfilled, replacedByIn, replacesIn, stateNamed, statusIn, strayStatusIn } from './status';

const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const NUMBERED_TITLE = /^(?:adr[-_ ]?#?(\d+)(?:\s*[-–—.:]\s*|\s+)|(\d{1,4})(?:[.:]| [-–—])\s+|(0\d+)\s+)/i;
const UNNUMBERED = /^(adr[-_ ]?)?(n{3,}|x{3,})\s*[-–—.:]/i;
const DECISION = /^(\d+\.? )?(the )?(decisions?( outcome| made)?|outcome):?$/i;
const OPTIONS = /^(\d+\.? )?(considered (options|alternatives)|(options|alternatives)( considered)?):?$/i;
const STATUS = /^(\d+\.? )?status:?$/i;
const LINKS = /^(links|more information|related|references|notes)\b/i;
const EXPORTED = /^Decision (D-[A-Z0-9_-]+), category /m;
const FIELD = /^(status|date|deciders|decision[- ]makers|consulted|informed|tags)\s*:/i;
/** Between two fields on one line. */
const NEXT_FIELD = /\s[·•|–—-]\s+(?=(?:status|date)\s*:)|(?<=[\d,;.)])\s+(?=status\s*:)/i;
/** Code that is a path or a glob, or a name such as `Dockerfile` or `.env`. */
const PATH = /^(?:[\w.@*-]+\/[^\s:]*|\*\.[\w.{},]+|[A-Z.][\w.-]+)$/;
const MOST_FIELDS = 50;

function linesOf(sections: Section[]): Line[] {
  return sections.flatMap(({ blocks }) => blocks.flatMap(({ lines }) => lines));
}

/** The front matter as lines of "name: value". A slip in one field, such as a bare @name, spoils no other. */
function frontMatterLines(yaml: string): Line[] {
  return yaml.split(/\n(?=[\w"'])/, MOST_FIELDS).flatMap((field) => {
    const document = parseDocument(field, { schema: 'failsafe' });
    const read: unknown = document.errors.length === 0 && unlessItFails((): unknown => document.toJS());
    // YAML takes a template's {one | other} for a table.
    if (!isObject(read) || Object.values(read).some(isObject)) return lineOf(field);
    return Object.entries(read).flatMap(([name, value]) => textsOf(value).map((text) => lineOf(`${name}: ${text}`)));
  });
}

function valuesOf(name: string, lines: Line[]): Line[] {
  const label = new RegExp(`^${name}\\s*:[\\s:]*`, 'i');
  return lines
    .filter(({ marked }) => label.test(marked))
    .map(({ text, marked, links }) => ({ text: text.replace(label, ''), marked: marked.replace(label, ''), links }))
    .filter(({ text }) => text !== '');
}

/** A section with those below it. */
function partNamed(name: RegExp, sections: Section[]): Section[] {
  const start = sections.findIndex(({ heading }) => name.test(heading.text));
  const end = sections.findIndex(({ level }, at) => at > start && level <= (sections[start]?.level ?? 0));
  return start < 0 ? [] : sections.slice(start, end < 0 ? undefined : end);
}

function optionsIn([list, ...below]: Section[]): string[] {
  const items = list?.blocks.filter(({ depth }) => depth === 1).map(textOfBlock) ?? [];
  return (items.length > 0 ? items : below.map(({ heading }) => heading.text)).map((text) => oneLine(text, 120));
}

/** Where a link in a record leads, if that is in the project. */
export function targetOf(href: string, from: string): string | undefined {
  const path = unlessItFails(() => decodeURIComponent(href.replace(/[#?].*/, '')));
  if (!path || /^([a-z][a-z+.-]*:|\/\/)/i.test(path)) return undefined;
  return projectPath('/', path.startsWith('/') ? path : posix.join(posix.dirname(from), path))?.replace(/\/$/, '');
}

function filesIn(sections: Section[], path: string): string[] {
  const lines = linesOf(sections);
  const linked = lines.flatMap(({ links }) => links.flatMap(({ href }) => targetOf(href, path) ?? []));
  const dotted = lines.flatMap(({ marked }) => marked.split(' ')).filter((word) => /\.[a-z]/i.test(word));
  const mentioned = (dotted.join(' ').match(FILE_MENTION) ?? []).map((file) =>
    posix.normalize(splitFileLink(file).path),
  );
  const inCode = sections.flatMap(({ spans }) => spans.filter((span) => PATH.test(span)));
  return [...new Set([...linked, ...mentioned, ...inCode.flatMap((span) => targetOf(span, '') || [])])];
}

function dateIn(lines: Line[], name: string): string | undefined {
  const stated = lines[0]?.text ?? '';
  const [inName] = /^\d{4}-?\d\d-?\d\d(?!\d)/.exec(name) ?? [];
  // It is a day in the team's own zone, so a time after it must not move it.
  return readDate(/\d{4}-\d\d-\d\d/.exec(stated)?.[0] ?? stated) ?? readDate(inName);
}

/** Undefined for a template, and for a page that is no record. */
export function readRecord(source: string, path: string): Stated | undefined {
  const text = source.normalize();
  if (text.trim() === '') return undefined;
  const [matter = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  const [front, sections, name] = [frontMatterLines(yaml), sectionsOf(text.slice(matter.length)), stemOfFile(path)];
  const isPart = ({ heading }: Section): boolean =>
    [STATUS, DECISION, OPTIONS, FIELD, /^context\b( and problem statement)?$/i].some((part) => part.test(heading.text));
  const top = sections[1] && !isPart(sections[1]) ? sections[1] : undefined;
  const heading = top?.heading.text || valuesOf('title', front)[0]?.text || name.replace(/^[\d-]+|[-_]/g, ' ').trim();

  const opening = sections.filter((each) => each.level === 0 || each === top || /^metadata$/i.test(each.heading.text));
  const statusPart = partNamed(STATUS, sections).slice(0, 1);
  const ownSections = sections.filter((each) => each.level <= (top?.level ?? 1) + 1);
  const ownHeadings = ownSections.map((each) => each.heading);
  const fields = [...front, ...linesOf([...opening, ...statusPart]), ...ownHeadings].flatMap((line) =>
    splitLine(line, NEXT_FIELD),
  );
  const statusLines = [
    ...valuesOf('status', fields),
    ...linesOf(statusPart).filter((line) => !FIELD.test(line.text)),
    ...[...front, ...linesOf(opening)].filter(isCaveat),
  ];
  const decision = partNamed(DECISION, sections);
  const [, inName] = /^(?:adr[-_ ]?|(?=\d{3}))(\d{1,5})(?!\d|-\d\d-\d\d)/i.exec(name) ?? [];
  const date = dateIn([...valuesOf('date', fields), ...linesOf(partNamed(/^date$/i, sections))], name);
  const isNumbered = Number(inName) > 0 || /^\d{8}-/.test(name);
  // Somebody may leave a template's words in a record that has its number.
  const isForm =
    UNNUMBERED.test(heading) || (isUnfilled(statusLines[0]?.text ?? '') && !date && !NUMBERED_TITLE.test(heading));
  if (PLACEHOLDER.test(heading) || (isForm && !isNumbered)) return undefined;
  if (statusLines.length === 0 && decision.length === 0 && !inName && !isNumbered) return undefined;

  const lines = linesOf(sections);
  const ownWords = lines.filter(({ marked }) => /^this\b/i.test(marked));
  const linkParts = sections.filter((each) => LINKS.test(each.heading.text));
  const statements = [...new Set([...fields, ...linesOf(linkParts), ...ownWords])];
  const references = (find: typeof replacesIn): Stated['replaces'] => [
    ...statusLines.flatMap((line) => find(line, true)),
    ...statements.flatMap((line) => find(line, false)),
  ];
  // A note of its end is often just added below. In a list or a subsection, it may be about something else.
  const paragraphStarts = ownSections.flatMap(({ blocks }) =>
    blocks.flatMap(({ depth, lines: [first] }) => (depth === 0 && first ? first : [])),
  );
  const replacedBy = [...references(replacedByIn), ...paragraphStarts.flatMap((line) => replacedByIn(line, false))];
  const { outcome, rationale } = outcomeIn(decision);
  const inOrder = [...front, ...sections.flatMap((each) => [each.heading, ...linesOf([each])])];
  // MADR's status is optional, and some teams give it by the folder.
  const folder = posix.basename(posix.dirname(path));
  const implied = (!/[-_ ]/.test(folder) && stateNamed(folder)) || (outcome ? 'accepted' : 'unclear');
  const { state, status } = statusIn(statusLines) ??
    strayStatusIn(heading, inOrder) ?? { state: implied, status: implied };
  const [, ...inTitle] = NUMBERED_TITLE.exec(heading) ?? [];
  const number = inName ?? inTitle.find(Boolean);
  // Every record has the same headings and fields, which would match any search for them.
  const said = sections.filter((each) => !statusPart.includes(each));
  const body = [
    ...said.flatMap((each) => (each.level > 2 ? each.heading.text : [])),
    ...valuesOf('tags', fields).map((line) => line.text),
    ...linesOf(said).flatMap((line) => (FIELD.test(line.text) ? [] : line.text.replace(/^chosen option/i, ''))),
    ...said.flatMap(({ code }) => code),
  ].join('\n');
  return {
    title: oneLine(heading.replace(NUMBERED_TITLE, '') || heading || name, 300),
    number: number === undefined ? undefined : Number(number),
    outcome,
    rationale,
    options: optionsIn(partNamed(OPTIONS, sections)),
    body,
    files: filesIn(sections, path),
    status: oneLine(status, 200),
    state,
    date,
    replaces: references(replacesIn),
    replacedBy: state === 'unclear' && statusLines.length > 0 && /[|/]/.test(status) ? [] : replacedBy,
    exportOf: EXPORTED.exec(body)?.[1],
  };
}
