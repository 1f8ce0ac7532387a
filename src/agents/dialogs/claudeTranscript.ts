// Claude Code's transcript, in which each line is one part of a message. It lags a little behind the hooks.
import { setTimeout as sleep } from 'node:timers/promises';
import { unlessItFails } from '../../util/fs';
import { isObject, type JsonObject } from '../../util/json';
import { fieldsOf, listOf, textOf } from '../../util/lenient';
import { MIB } from '../../util/sizes';
import type { Transcribed } from './dialog';
import { sizeOf, textFrom } from './logs';

const LOOKS = 20;
const LOOK_MS = 50;
const LEAD_LENGTH = 4000;

interface Part {
  role: unknown;
  message: unknown;
  block: JsonObject;
  endsTurn: boolean;
}

function tailOf(path: string): string {
  return textFrom(path, Math.max(0, sizeOf(path) - MIB));
}

function partsOfLine(line: string): Part[] {
  const entry = unlessItFails((): unknown => JSON.parse(line));
  if (!isObject(entry) || !isObject(entry.message) || entry.isSidechain === true) return [];
  const { id: message, content, stop_reason: stop } = entry.message;
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content).filter(isObject);
  return blocks.map((block) => ({ role: entry.type, message, block, endsTurn: stop === 'end_turn' }));
}

function partsOf(tail: string): Part[] {
  return tail.split('\n').flatMap(partsOfLine);
}

function hasResult(parts: Part[], id: unknown): boolean {
  return parts.some(({ block }) => block.type === 'tool_result' && block.tool_use_id === id);
}

function sentencesIn(input: unknown): string {
  const questions = listOf(fieldsOf(input).questions);
  return JSON.stringify(questions.map((question) => isObject(question) && question.question));
}

/** The event beside the dialog has no id, so its use of the tool is the one with these questions and no result yet. */
function indexOfUse(parts: Part[], { tool_use_id: id, tool_input: input }: JsonObject): number {
  return parts.findLastIndex(
    ({ block }) =>
      block.type === 'tool_use' &&
      (id === undefined
        ? sentencesIn(block.input) === sentencesIn(input) && !hasResult(parts, block.id)
        : block.id === id),
  );
}

/** Keeps the end, which is nearest to the question. */
function shortened(text: string): string {
  if (text.length <= LEAD_LENGTH) return text;
  const earliest = text.length - LEAD_LENGTH;
  const start = Math.max(earliest, text.indexOf('\n', earliest) + 1);
  const isInCode = (text.slice(0, start).match(/^ *```/gm) ?? []).length % 2 === 1;
  return `…\n\n${isInCode ? '```\n' : ''}${text.slice(start).replace(/^\p{Surrogate}/u, '')}`;
}

/** Another tool of the same message may already have its result. */
function leadIn(before: Part[], message?: unknown): string | undefined {
  const first = message === undefined ? -1 : before.findIndex((part) => part.message === message);
  const earlier = first < 0 ? before : before.slice(0, first);
  const start = earlier.findLastIndex(({ role, endsTurn }) => role !== 'assistant' || endsTurn) + 1;
  const texts = before
    .slice(start)
    .flatMap(({ role, block }) => (role === 'assistant' && block.type === 'text' && textOf(block.text)) || []);
  return shortened(texts.join('\n\n').trim()) || undefined;
}

function watchFor(path: string, id: unknown): () => boolean {
  let [size, closed] = [0, false];
  return () => {
    const before = size;
    size = sizeOf(path);
    return (closed ||= size !== before && hasResult(partsOf(tailOf(path)), id));
  };
}

export async function findInTranscript(event: JsonObject, hasEnded?: (id: unknown) => boolean): Promise<Transcribed> {
  const path = textOf(event.transcript_path);
  for (let look = 1; path !== undefined; look++) {
    const tail = tailOf(path);
    const parts = partsOf(tail);
    const at = indexOfUse(parts, event);
    const mentions = (text: string): boolean => tail.includes(text);
    const use = parts[at];
    if (use && !hasEnded?.(use.block.id))
      return { lead: leadIn(parts.slice(0, at), use.message), mentions, hasClosed: watchFor(path, use.block.id) };
    // The text comes before the call, and so may be there without it.
    if (look === LOOKS) return { lead: leadIn(parts.slice(at + 1)), mentions, hasClosed: () => false };
    await sleep(LOOK_MS);
  }
  return { hasClosed: () => false };
}
