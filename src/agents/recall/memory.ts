// What a session has been told, as a file of marks in which the last under a key counts. Compaction empties it.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessItFails } from '../../util/fs';
import type { HookCall } from '../hooks/job';

const LOCK_PATIENCE_MS = 500;
/** The mark of a session whose start or compaction a hook has seen. */
const BEGUN: Mark = ['begun', 'yes'];

export type Mark = [key: string, value: string];
export type Marks = ReadonlyMap<string, string>;

function asName(value: unknown): string {
  return typeof value === 'string' ? value.replace(/[^\w-]/g, '_').slice(0, 80) : '';
}

function linesOf(marks: Mark[]): string {
  return marks.map((mark) => `${JSON.stringify(mark)},\n`).join('');
}

function marksIn(file: string | undefined): Marks {
  const text = file && existsSync(file) ? readFileSync(file, 'utf8') : '';
  return new Map(unlessItFails(() => JSON.parse(`[${text.slice(0, Math.max(0, text.lastIndexOf(',\n')))}]`) as Mark[]));
}

export class Memory {
  /** Undefined where the host names no session, which is then told every time. */
  private readonly file: string | undefined;
  private readonly parentFile: string | undefined;
  private readonly isResumed: boolean;

  constructor(folder: string, { host, event }: HookCall) {
    const session = asName(event.session_id ?? event.conversation_id ?? event.sessionId);
    const file = session ? join(folder, `${host.id}-${session}`) : undefined;
    // A subagent has its parent's session, and none of its context.
    const agent = asName(event.agent_id);
    this.file = file && agent ? `${file}.${agent}` : file;
    this.parentFile = agent ? file : undefined;
    this.isResumed = event.source === 'resume';
    if (file && !existsSync(folder)) unlessItFails(() => mkdirSync(folder));
  }

  read(): Marks {
    return marksIn(this.file);
  }

  /** Whether the rules for the whole project are this hook's to keep up to date. */
  hasBegun(marks: Marks): boolean {
    return marks.has(BEGUN[0]) || marksIn(this.parentFile).has(BEGUN[0]);
  }

  add(marks: Mark[]): void {
    const { file } = this;
    // Twice is better than never.
    if (file && marks.length > 0) unlessItFails(() => appendFileSync(file, linesOf(marks)));
  }

  /** A session that is resumed still has its context. */
  begin(): void {
    const { file, isResumed } = this;
    if (file) unlessItFails(() => writeFileSync(file, linesOf([BEGUN]), { flag: isResumed ? 'a' : 'w' }));
  }

  /** An agent reads several files at once, and each has a hook of its own. A lock that is never released is taken over. */
  alone<T>(step: () => T): T {
    if (!this.file) return step();
    const lock = `${this.file}.lock`;
    const take = (): boolean => {
      try {
        mkdirSync(lock);
        return true;
      } catch (error) {
        return (error as NodeJS.ErrnoException).code !== 'EEXIST';
      }
    };
    for (let waited = 0; !take() && waited < LOCK_PATIENCE_MS; waited += 2)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    try {
      return step();
    } finally {
      unlessItFails(() => rmdirSync(lock));
    }
  }
}
