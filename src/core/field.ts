// A table of fields says all about each one. Types, input schemas, readers, writers and wording follow from it here.
import type { JsonObject } from '../util/json';
import { textOf } from '../util/lenient';
import type { Schema } from '../util/schema';

export interface Field {
  /** Its name in a packet's file. */
  stored: string;
  /** Throws where no reading is safe, and adds lesser faults to `causes`. */
  read(raw: JsonObject, causes: string[]): unknown;
  /** What the file gets, if that is not the value itself. Undefined leaves the field out. */
  write?(value: never): unknown;
  /** How an asker sends it. */
  input?: Schema;
  /** Whether a change to it changes what the user is agreeing to. */
  wording?: boolean;
}

export type Fields = Record<string, Field>;

type ValueOf<F extends Field> = ReturnType<F['read']>;
type Optional<Table extends Fields> = {
  [Name in keyof Table]: undefined extends ValueOf<Table[Name]> ? Name : never;
}[keyof Table];
type Sendable<Table extends Fields> = {
  [Name in keyof Table]: Table[Name] extends { input: Schema } ? Name : never;
}[keyof Table];

export type Values<Table extends Fields> = { [Name in Exclude<keyof Table, Optional<Table>>]: ValueOf<Table[Name]> } & {
  [Name in Optional<Table>]?: ValueOf<Table[Name]>;
};
export type InputSchemas<Table extends Fields> = { [Name in Sendable<Table>]: Table[Name]['input'] & {} };
export type InputValues<Table extends Fields> = { [Name in Sendable<Table>]?: ValueOf<Table[Name]> };

/** Text under this name, or else under one that older files and other tools use. */
export function textField(
  stored: string,
  ...otherNames: string[]
): { stored: string; read(raw: JsonObject): string | undefined } {
  return { stored, read: (raw) => otherNames.reduce((found, name) => found ?? textOf(raw[name]), textOf(raw[stored])) };
}

export function readFields<Table extends Fields>(table: Table, raw: JsonObject, causes: string[]): Values<Table> {
  const values: JsonObject = {};
  for (const name in table) values[name] = table[name]?.read(raw, causes);
  return values as Values<Table>;
}

function storedValue(field: Field, value: unknown): unknown {
  return field.write ? field.write(value as never) : value;
}

/** A field that says nothing is undefined, so that spreading the result over an older form clears it. */
export function writeFields(table: Fields, values: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(table).map(([name, field]) => [field.stored, storedValue(field, values[name])]),
  );
}

function mapSendable(table: Fields, valueOf: (name: string, field: Field) => unknown): JsonObject {
  const sendable = Object.entries(table).filter(([, { input }]) => input);
  return Object.fromEntries(sendable.map(([name, field]) => [name, valueOf(name, field)]));
}

export function inputSchemas<Table extends Fields>(table: Table): InputSchemas<Table> {
  return mapSendable(table, (_name, { input }) => input) as InputSchemas<Table>;
}

/** The part of the values that an asker can send. */
export function inputValues<Table extends Fields>(table: Table, values: InputValues<Table>): InputValues<Table> {
  return mapSendable(table, (name) => (values as JsonObject)[name]) as InputValues<Table>;
}

/**
 * What to hash for the wording. Stored lists hold such hashes, so the `first` fields keep their places,
 * and any other counts only where it says something.
 */
export function wordingParts(table: Fields, values: JsonObject, first: readonly string[]): unknown[] {
  const others = Object.entries(table).filter(
    ([name, field]) => field.wording && !first.includes(name) && storedValue(field, values[name]) !== undefined,
  );
  return [...first.map((name) => values[name]), ...others.map(([name]) => [name, values[name]])];
}
