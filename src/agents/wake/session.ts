// This machine's note of what one conversation has asked, and of how much of the outcome it knows.
// An MCP server cannot tell its host's conversations apart, so only hooks write it, from the results that they see.
import { hookCallsIn } from '../../operations/lists/hookCalls';
import type { Files } from '../../store/files';
import { SESSIONS } from '../../store/layout';
import type { Store } from '../../store/store';
import { isObject } from '../../util/json';
import { listOf, textOf } from '../../util/lenient';
import { sessionOf } from '../hooks/callKeys';
import type { HookCall } from '../hooks/job';
import { sessionFileOf } from './firstCheck';

const MOST_FOLLOWED = 100;
const MOST_SETTLED = 20;

export interface Followed {
  /** A list's id, or a lone packet's. */
  id: string;
  /** The outcomes and remarks that the session has got or been told of. */
  known: string[];
  /** Whether it was paused when the session last heard of it. */
  paused?: boolean;
  /** For a list from the host's own dialog: the use of that tool which the user paused. */
  dialog?: string;
  /** For such a list: the session has also had it from one of our tools. */
  fetched?: boolean;
  /** For such a list whose result a hook has given: only a change is news. */
  settled?: boolean;
}

export interface SessionNote {
  /** The latest is last. */
  followed: Followed[];
  /** The one hook that may wake the session. */
  watcher?: string;
}

function readFollowed(json: unknown): Followed[] {
  if (!isObject(json) || typeof json.id !== 'string') return [];
  const known = listOf(json.known).filter((mark) => typeof mark === 'string');
  return [
    { id: json.id, known, paused: json.paused === true, dialog: textOf(json.dialog), fetched: json.fetched === true },
  ];
}

function readNote(json: unknown): SessionNote | undefined {
  if (!isObject(json)) return undefined;
  return { followed: listOf(json.followed).flatMap(readFollowed), watcher: textOf(json.watcher) };
}

export function withFollowed(note: SessionNote, entries: Followed[]): SessionNote {
  const others = note.followed.filter(({ id }) => !entries.some((entry) => entry.id === id));
  return { ...note, followed: [...others, ...entries].slice(-MOST_FOLLOWED) };
}

export class Session {
  /** The repository's store where there is one, since a session can move to another worktree. */
  readonly place: Store;
  private readonly file: string;

  constructor(
    private readonly call: HookCall,
    readonly store: Store,
  ) {
    this.place = store.repository?.shared ?? store;
    this.file = `${SESSIONS}/${sessionFileOf(call)}`;
  }

  read(files: Files = this.place.peek()): SessionNote {
    return files.load(this.file, readNote)?.value ?? { followed: [] };
  }

  /** What it has asked through our tools and in its own dialogs. */
  followed(): Followed[] {
    const { followed } = this.read();
    const own = sessionOf(this.call);
    const calls = hookCallsIn(this.store.peek()).filter(({ session }) => session === own);
    const settled = calls.flatMap(({ state, list: id }) =>
      state === 'settled' && id !== undefined
        ? { id, known: followed.find((entry) => entry.id === id)?.known ?? [], settled: true }
        : [],
    );
    const paused = calls.flatMap(({ call, state, list: id }) =>
      state === 'paused' && id !== undefined
        ? (followed.find(({ dialog }) => dialog === call) ?? { id, known: [], paused: true, dialog: call })
        : [],
    );
    // The session has moved on from these, and still acts on the answers that it fetched.
    const left = followed.flatMap(({ id, known, dialog, fetched }) =>
      dialog && fetched ? { id, known, fetched, settled: true } : [],
    );
    const all = [...followed.filter(({ dialog }) => !dialog), ...left, ...settled.slice(-MOST_SETTLED), ...paused];
    return [...new Map(all.map((entry) => [entry.id, entry])).values()];
  }

  /** Says whether `change` gave a note to save. */
  update(change: (note: SessionNote) => SessionNote | undefined): Promise<boolean> {
    return this.place.write((transaction) => {
      const changed = change(this.read(transaction));
      if (changed) transaction.put(this.file, changed, { durable: false });
      return changed !== undefined;
    });
  }

  /** Ends the wait for news, because the session is at work again or has ended. */
  async dismissWatcher(): Promise<void> {
    if (this.read().watcher !== undefined) await this.update(({ followed }) => ({ followed }));
  }
}
