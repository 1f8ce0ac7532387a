// Finds <<<CLARIFY>>> blocks in assistant text, whole or as it streams.
import { CodedError, invalid, tooLarge } from '../util/errors';
import { isObject, parseJson } from '../util/json';
import { exactTextOf, flagOf, textOf } from '../util/lenient';
import { quote } from '../util/text';
import { LIMITS } from './limits';

export const CLARIFY_START = '<<<CLARIFY>>>';
export const CLARIFY_END = '<<<END>>>';

export interface ClarifyBlock {
  question: string;
  context?: string;
  /** Without "Other", which only turns typing on. */
  options: string[];
  /** One for each option, where a model sent any as objects with one. */
  descriptions?: (string | undefined)[];
  allowsTyping: boolean;
}

/** Joining the `text` of all segments gives the message back. */
export type Segment =
  | { kind: 'text'; text: string }
  | { kind: 'block'; text: string; block: ClarifyBlock }
  | { kind: 'broken'; text: string; cause: string; code: string };

/** Enough of a line to hold a start marker and all that may come before it. */
const HEAD_LENGTH = CLARIFY_START.length + 4;
// Four spaces would make the line part of an indented code sample.
const START_LINE = /^\ufeff? {0,3}<<<CLARIFY>>>\s*($|\{)/;
const END_LINE = /^\s*(?:```|~~~)?<<<END>>>/;
// A code sample may open on the first line of a list item.
const FENCE_LINE = /^(\ufeff?\s*(?:(?:[-+*]|\d{1,9}[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})(.*)/s;
/** Not "Other (use Redis)", which is an answer. */
const OTHER =
  /^other\s*(\(((please |I'll )?(specify|type|describe|explain|write|enter|tell)\b.*|(your|my) own.*|free[- ]?(text|form)|something else|custom)\)|…|\.\.\.|[:,–—-]\s*(please )?specify\.?|[.:])?$/i;

interface Fence {
  marks: string;
  indent: number;
}

export class ClarifyParser {
  /** Read only once it is whole: each look at a growing string copies all of it. */
  private line: string = '';
  /** The start of `line`. */
  private head: string = '';
  /** The end of `line`, which has not been passed on as text. */
  private held: string = '';
  private fence: Fence | undefined;
  private block: string | undefined;

  push(chunk: string): Segment[] {
    const segments: Segment[] = [];
    for (const [piece] of chunk.matchAll(/[^\n]*\n|[^\n]+/gy)) {
      this.line += piece;
      this.held += piece;
      if (this.head.length < HEAD_LENGTH) this.head += piece.slice(0, HEAD_LENGTH);
      if (piece.endsWith('\n')) this.endLine(segments);
    }
    if (this.block === undefined && !this.mayStartBlock()) this.passOn(segments);
    return segments;
  }

  end(): Segment[] {
    const segments: Segment[] = [];
    this.endLine(segments);
    this.abandonBlock(segments);
    return segments;
  }

  private mayStartBlock(): boolean {
    const start = this.head.replace(/^\ufeff? {0,3}/, '');
    return this.fence === undefined && (CLARIFY_START.startsWith(start) || start.startsWith(CLARIFY_START));
  }

  private passOn(segments: Segment[]): void {
    const last = segments.at(-1);
    if (last?.kind === 'text') last.text += this.held;
    else if (this.held !== '') segments.push({ kind: 'text', text: this.held });
    this.held = '';
  }

  private abandonBlock(segments: Segment[]): void {
    if (this.block !== undefined)
      segments.push({ kind: 'broken', text: this.block, cause: `has no ${CLARIFY_END} line`, code: 'invalid_input' });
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
      const end = this.line.trimEnd().endsWith(CLARIFY_END) ? this.line : END_LINE.exec(this.line)?.[0];
      this.block += end ?? this.line;
      if (end !== undefined) {
        segments.push(readBlock(this.block));
        this.block = undefined;
        // Prose may follow the end marker on its line.
        this.held = this.line.slice(end.length);
        this.passOn(segments);
      }
    }
    this.line = '';
    this.head = '';
    this.held = '';
  }

  private followFences(): void {
    const [, before = '', marks, rest = ''] = FENCE_LINE.exec(this.line) ?? [];
    if (marks === undefined) return;
    const standsAlone = `${before}${rest}`.trim() === '';
    if (this.fence === undefined) this.fence = { marks, indent: before.length };
    else if (standsAlone && marks.startsWith(this.fence.marks) && before.length < this.fence.indent + 4)
      this.fence = undefined;
  }
}

function readBlock(text: string): Segment {
  const inside = text.slice(text.indexOf(CLARIFY_START) + CLARIFY_START.length, text.lastIndexOf(CLARIFY_END)).trim();
  // A model that adds a fence does not always close it.
  const json = inside.replace(/^(`{3,}|~{3,}) ?[a-z5]*/i, '').replace(/(?<![`~])[`~]{3,}$/, '');
  try {
    return { kind: 'block', text, block: readBlockFields(parseJson(json)) };
  } catch (error) {
    if (!(error instanceof CodedError)) throw error;
    return { kind: 'broken', text, cause: error.message, code: error.code };
  }
}

function readBlockFields(fields: unknown): ClarifyBlock {
  if (!isObject(fields)) throw invalid('is not a JSON object');
  const question = textOf(fields.question)?.trim();
  if (!question) throw invalid('has no "question"');
  const listed = fields.options ?? [];
  if (!Array.isArray(listed)) throw invalid('has "options" that are not an array');
  if (listed.length > LIMITS.options) throw tooLarge(`has more than the limit of ${LIMITS.options} options`);
  const labels = listed.flatMap((option: unknown) => {
    if (typeof option === 'string' && option.trim() === '') return [];
    const label = exactTextOf(isObject(option) ? (option.label ?? option.value) : option);
    if (label === undefined) throw invalid('has an option that is not text');
    return label.trim();
  });
  const options = [...new Set(labels.filter((label) => !OTHER.test(label)))];
  const allowsTyping = flagOf(fields.open_ended) === true || labels.some((label) => OTHER.test(label));
  if (options.length < 2 && !allowsTyping) throw invalid('has fewer than two options, and "open_ended" is not true');
  const objects = listed.filter(isObject);
  const descriptions = options.map((label) => {
    const alike = objects.filter((option) => textOf(option.label ?? option.value)?.trim() === label);
    const [description, other] = new Set(alike.map((option) => textOf(option.description)));
    if (other !== undefined) throw invalid(`has two different options with the label ${quote(label)}`);
    return description;
  });
  const context = textOf(fields.context);
  return {
    question,
    options,
    allowsTyping,
    ...(context && { context }),
    ...(descriptions.some(Boolean) && { descriptions }),
  };
}

export function parseClarify(message: string): Segment[] {
  const parser = new ClarifyParser();
  return [...parser.push(message), ...parser.end()];
}

/** The message's one block. Throws `invalid_input` naming why there is not exactly one. */
export function onlyBlock(message: string): ClarifyBlock {
  const found = parseClarify(message).filter((segment) => segment.kind !== 'text');
  const [first] = found;
  if (found.length > 1) throw invalid(`text holds ${found.length} clarify blocks. Send exactly one.`);
  if (first?.kind === 'block') return first.block;
  if (first?.kind === 'broken')
    throw new CodedError(
      first.code,
      `text: the clarify block ${first.cause}. Send {"question", "options", "open_ended"} between the markers.`,
    );
  throw invalid(
    `text holds no clarify block. Send a ${CLARIFY_START} line, a JSON object and an ${CLARIFY_END} line, outside any code sample.`,
  );
}
