// The slow, careful way to read JSON: for comments, trailing commas, repeated keys and long numbers.
import { printParseErrorCode, visit, type ParseErrorCode } from 'jsonc-parser';
import { invalid } from './errors';
import { quote } from './text';

/** A number that a double cannot hold, such as a 64-bit id. It keeps its digits, so that a write loses none. */
export interface LongNumber {
  literal: string;
}

export function isLongNumber(value: unknown): value is LongNumber {
  return value instanceof Number && 'literal' in value;
}

function numberOf(value: number, literal: string): unknown {
  const digits = literal.replace(/e.*|\D/gi, '').replace(/^0+/, '');
  const fits = digits === '' || (digits.length <= 15 && Math.abs(value) > 1e-300 && Math.abs(value) < 1e300);
  return fits || String(value) === literal ? value : Object.assign(Object(value) as object, { literal });
}

interface Level {
  container: unknown[] | Record<string, unknown>;
  key: string;
}

function put({ container, key }: Level, value: unknown): void {
  if (Array.isArray(container)) return void container.push(value);
  // Keeping both sides of a merge conflict leaves two answers in one object. Neither may win silently.
  if (Object.hasOwn(container, key) && JSON.stringify(container[key]) !== JSON.stringify(value))
    throw invalid(`has ${quote(key)} twice, with different values`);
  Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
}

export function parseExactly(text: string): unknown {
  const result: unknown[] = [];
  const outer: Level[] = [];
  let level: Level = { container: result, key: '' };
  const enter = (container: Level['container']): void => {
    outer.push(level);
    level = { container, key: '' };
  };
  const leave = (): void => {
    const { container } = level;
    level = outer.pop() ?? level;
    // An array that was pushed to holds spare room, several times its size if it is short.
    put(level, Array.isArray(container) ? container.slice() : container);
  };
  visit(
    text,
    {
      onObjectBegin: () => enter({}),
      onArrayBegin: () => enter([]),
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty: (key) => void (level.key = key),
      onLiteralValue: (value: unknown, offset, length) =>
        put(level, typeof value === 'number' ? numberOf(value, text.slice(offset, offset + length)) : value),
      onError(code: ParseErrorCode, _offset: number, _length: number, line: number): never {
        const cause = printParseErrorCode(code).replace(/(?<=[a-z])[A-Z]/g, ' $&');
        throw invalid(`is not valid JSON: ${cause.toLowerCase()} at line ${line + 1}`);
      },
    },
    { allowTrailingComma: true },
  );
  return result[0];
}
