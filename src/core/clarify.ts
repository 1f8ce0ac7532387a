// Finds <<<CLARIFY>>> blocks in assistant text, whole or as it streams.
import { DecisionError, invalid } from './errors';
import { flagOf, textOf } from './fields';
import { isObject, parseJson } from './json';
import { LIMITS } from './limits';

export const CLARIFY_START = '<<<CLARIFY>>>';
export const CLARIFY_END = '<<<END>>>';

export interface ClarifyBlock {
  question: string;
  /** Without "Other", which only turns typing on. */
  options: string[];
  allowsTyping: boolean;
}

/** Joining the `text` of all segments gives the message back. */
export type Segment =
  | { kind: 'text'; text: string }
  | { kind: 'block'; text: string; block: ClarifyBlock }
  | { kind: 'broken'; text: string; cause: string };

// Four spaces would make the line part of an indented code sample.
const START_LINE = /^\ufeff? {0,3}<<<CLARIFY>>>\s*($|\{)/;
const FENCE_LINE = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)/s;
const OTHER = /^other\s*(\(.*\)|…|\.\.\.|:)?$/i;

export class ClarifyParser {
  private line = '';
  /** How much of `line` has been passed on as text. */
  private passedOn = 0;
  private fence: string | undefined;
  private block: string | undefined;

  push(chunk: string): Segment[] {
    const segments: Segment[] = [];
    for (const piece of chunk.split(/(?<=\n)/)) {
      this.line += piece;
      if (piece.endsWith('\n')) this.endLine(segments);
    }
    if (this.block === undefined && (this.passedOn > 0 || !this.mayStartBlock())) this.passOn(segments);
    return segments;
  }

  end(): Segment[] {
    const segments: Segment[] = [];
    this.endLine(segments);
    this.abandonBlock(segments);
    return segments;
  }

  private mayStartBlock(): boolean {
    const start = this.line.replace(/^\ufeff? {0,3}/, '');
    return this.fence === undefined && (CLARIFY_START.startsWith(start) || start.startsWith(CLARIFY_START));
  }

  private passOn(segments: Segment[]): void {
    if (this.line.length > this.passedOn) segments.push({ kind: 'text', text: this.line.slice(this.passedOn) });
    this.passedOn = this.line.length;
  }

  private abandonBlock(segments: Segment[]): void {
    if (this.block !== undefined)
      segments.push({ kind: 'broken', text: this.block, cause: `has no ${CLARIFY_END} line` });
    this.block = undefined;
  }

  private endLine(segments: Segment[]): void {
    if (this.fence === undefined && START_LINE.test(this.line)) {
      this.abandonBlock(segments);
      this.block = '';
    }
    if (this.block === undefined) {
      this.passOn(segments);
      this.followFences();
    } else {
      this.block += this.line;
      if (this.line.trimEnd().endsWith(CLARIFY_END)) {
        segments.push(readBlock(this.block));
        this.block = undefined;
      }
    }
    this.line = '';
    this.passedOn = 0;
  }

  private followFences(): void {
    const [, marks, rest] = FENCE_LINE.exec(this.line) ?? [];
    if (marks === undefined) return;
    if (this.fence === undefined) this.fence = marks;
    else if (marks.startsWith(this.fence) && rest?.trim() === '') this.fence = undefined;
  }
}

function readBlock(text: string): Segment {
  const inside = text.slice(text.indexOf(CLARIFY_START) + CLARIFY_START.length, text.lastIndexOf(CLARIFY_END)).trim();
  const fence = /^(`{3,}|~{3,})[a-z5]*/i.exec(inside);
  const json = fence?.[1] && inside.endsWith(fence[1]) ? inside.slice(fence[0].length, -fence[1].length) : inside;
  try {
    return { kind: 'block', text, block: readFields(parseJson(json)) };
  } catch (error) {
    if (!(error instanceof DecisionError)) throw error;
    return { kind: 'broken', text, cause: error.message };
  }
}

function readFields(fields: unknown): ClarifyBlock {
  if (!isObject(fields)) throw invalid('is not a JSON object');
  const question = textOf(fields.question)?.trim();
  if (!question) throw invalid('has no "question"');
  const listed = fields.options ?? [];
  if (!Array.isArray(listed)) throw invalid('has "options" that are not an array');
  if (listed.length > LIMITS.options) throw invalid(`has more than the limit of ${LIMITS.options} options`);
  const labels = listed.map((option: unknown): string => {
    const label = textOf(isObject(option) ? (option.label ?? option.value) : option);
    if (label === undefined) throw invalid('has an option that is not text');
    return label.trim();
  });
  const options = [...new Set(labels.filter((label: string): boolean => !OTHER.test(label)))];
  const allowsTyping = flagOf(fields.open_ended) === true || labels.some((label: string): boolean => OTHER.test(label));
  if (options.length < 2 && !allowsTyping) throw invalid('has fewer than two options, and "open_ended" is not true');
  return { question, options, allowsTyping };
}

export function parseClarify(message: string): Segment[] {
  const parser = new ClarifyParser();
  return [...parser.push(message), ...parser.end()];
}

/** The message's one block. Throws `invalid_input` naming why there is not exactly one. */
export function onlyBlock(message: string): ClarifyBlock {
  const found = parseClarify(message).filter((segment: Segment): boolean => segment.kind !== 'text');
  const [first] = found;
  if (found.length > 1) throw invalid(`text holds ${found.length} clarify blocks. Send exactly one.`);
  if (first?.kind === 'block') return first.block;
  if (first?.kind === 'broken')
    throw invalid(
      `text: the clarify block ${first.cause}. Send {"question", "options", "open_ended"} between the markers.`,
    );
  throw invalid(
    `text holds no clarify block. Send a ${CLARIFY_START} line, a JSON object and an ${CLARIFY_END} line, outside any code sample.`,
  );
}
