import type { Via } from '../core/api';
import type { Signature } from '../core/transitions';
import type { Store } from '../store/store';
import { userName } from '../store/userName';
import { editorIsOpenOrReturns } from '../store/windowReload';
import { Deadline } from '../util/clock';
import type { Accepted, Schema } from '../util/schema';

/** Who is calling, and through which door. */
export interface Caller {
  store: Store;
  /** How an answer from this caller is labelled. Only `panel` and `cli` count as a person. */
  via: Via;
  /** The name shown as the asker. */
  askedBy?: string;
  /** Tells two askers of one name apart. See `asker.ts`. */
  session?: string;
  /** Without it, a wait lasts until the list is complete or paused. */
  waitSeconds?: number;
  /** Ends a wait, and leaves everything as it is. */
  signal?: AbortSignal;
  /** Whether the asker is sent to chat when no editor shows the project. */
  needsEditor?: boolean;
  /** A script that runs `resolve` has no tool to call, so a closed question's error names none. */
  hasNoTools?: boolean;
  /** For a door that can learn after a call that its result was not read. It is given the way to say so. */
  offerTakeBack?: (takeBack: () => Promise<void>) => void;
}

export interface Operation<Input = never, Result extends object = object, Name extends string = string> {
  name: Name;
  title: string;
  /** Tells a model when to call it. Some hosts cut it at 2 KB. */
  description: string;
  schema: Schema;
  /** Whether models are offered it as a tool. */
  tool: boolean;
  /** Whether it can wait for the user. */
  waits?: boolean;
  readOnly?: boolean;
  /** Refuses keys that the schema would otherwise ignore. It sees the input as sent. */
  screen?(sent: Record<string, unknown>): void;
  /** Takes the place of the usual repair, to read other shapes as well. */
  repair?: (schema: Schema, sent: unknown) => unknown;
  /** The id of the list or packet that it acts on. It then runs in the checkout where that is at home. */
  subject?: (input: Input) => string | undefined;
  run: (input: Input, caller: Caller) => Promise<Result>;
}

/** Gives `run` the type of input that the schema accepts. */
export function defineOperation<Name extends string, S extends Schema, Result extends object>(
  operation: Operation<Accepted<S>, Result, Name> & { schema: S },
): Operation<Accepted<S>, Result, Name> {
  return operation;
}

export function isPerson(via: Via): boolean {
  return via === 'panel' || via === 'cli';
}

export async function signatureOf({ store, via }: Caller): Promise<Signature> {
  const name = await userName(store.root);
  return { at: store.now(), via, name };
}

/** When a call that begins now must stop waiting. */
export function deadlineOf({ waitSeconds = Infinity }: Caller): Deadline {
  return new Deadline(waitSeconds * 1000);
}

/** Whether the caller is to be told that nobody can see the panel. */
export async function isUnseen(caller: Caller, deadline: Deadline = deadlineOf(caller)): Promise<boolean> {
  const { store, needsEditor, signal } = caller;
  return needsEditor === true && !(await editorIsOpenOrReturns(store, signal, deadline).catch(() => true));
}
