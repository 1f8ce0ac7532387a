// Edits one table of a TOML text, and leaves the rest of it as it was, byte for byte.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { invalid } from '../../util/errors';
import { unlessItFails } from '../../util/fs';
import { isObject, type JsonObject } from '../../util/json';

/** A header, a key with its whole value, or a line that holds neither. */
interface Statement {
  text: string;
  kind: 'header' | 'value' | 'blank';
  /** Whether it is, or stands under, the table's header or that of a table within it. */
  within: boolean;
  /** The key that it sets directly in the table. */
  key?: string;
}

function parsed(text: string): JsonObject {
  return parse(text, { integersAsBigInt: 'asNeeded' });
}

function tryToParse(text: string): JsonObject | undefined {
  return unlessItFails(() => parsed(text));
}

function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), root);
}

export function readTable(text: string, path: string[]): unknown {
  try {
    return valueAt(parsed(text), path);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw invalid(`is not valid TOML: ${cause} at line ${error.line}`);
  }
}

/** A statement ends at the first line end where it parses, so a header inside a long string is not taken for one. */
function statementsOf(source: string, path: string[]): Statement[] {
  const statements: Statement[] = [];
  let table: unknown;
  let text = '';
  for (const line of source.split(/(?<=\n)/)) {
    text += line;
    const value = tryToParse(text);
    if (!value) continue;
    const [key] = Object.keys(value);
    const kind = key === undefined ? 'blank' : text.trimStart().startsWith('[') ? 'header' : 'value';
    if (kind === 'header') table = valueAt(value, path);
    const direct = kind === 'value' && isObject(table) && Object.keys(table).length === 0;
    statements.push({ text, kind, within: table !== undefined, key: direct ? key : undefined });
    text = '';
  }
  return statements;
}

function joined(statements: Statement[]): string {
  return statements.map(({ text }) => text).join('');
}

function newlineOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function inlineForm(path: string[]): Error {
  return invalid(`writes ${path.join('.')} or the table around it inline. Give each a [header] of its own`);
}

/** Sets these keys of the table, and keeps its others. */
export function withTable(source: string, path: string[], fields: JsonObject): string {
  const newline = newlineOf(source);
  const lineOf = (key: string): string => stringify({ [key]: fields[key] }).trimEnd() + newline;
  const isSet = (table: unknown, key: string): boolean => isDeepStrictEqual(valueAt(table, [key]), fields[key]);
  const current = readTable(source, path);
  const stale = Object.keys(fields).filter((key) => !isSet(current, key));
  if (stale.length === 0) return source;

  const whole = source === '' || source.endsWith('\n') ? source : source + newline;
  const gap = whole === '' ? '' : newline;
  const statements = statementsOf(current ? whole : `${whole}${gap}[${path.join('.')}]${newline}`, path);
  const header = statements.find(({ kind, within }) => kind === 'header' && within);
  for (const key of stale) {
    const existing = statements.find((statement) => statement.key === key);
    if (existing) existing.text = lineOf(key);
    else if (header) header.text += lineOf(key);
  }
  const result = joined(statements);
  const table = valueAt(tryToParse(result), path);
  if (!stale.every((key) => isSet(table, key))) throw inlineForm(path);
  return result;
}

export function withoutKey(source: string, path: string[], key: string): string {
  return joined(statementsOf(source, path).filter((statement) => statement.key !== key));
}

/** Comments stay, since they may be about whatever follows. */
export function withoutTable(source: string, path: string[]): string {
  const statements = statementsOf(source, path);
  const isOurs = ({ kind, within }: Statement): boolean => within && kind !== 'blank';
  const [first, last] = [statements.findIndex(isOurs), statements.findLastIndex(isOurs)];
  const isGap = ({ text, within }: Statement, index: number): boolean =>
    text.trim() === '' && (index === first - 1 || (within && index < last));
  const result = joined(statements.filter((statement, index) => !isOurs(statement) && !isGap(statement, index)));
  if (readTable(result, path) !== undefined) throw inlineForm(path);
  return result;
}
