// A project with an agent and a person at it, both in this process. For vitest only.
import { onTestFinished } from 'vitest';
import { wordingOf } from '../../src/core/question';
import { confirmAnswer, type Reply } from '../../src/operations/actions/answers';
import type { Caller } from '../../src/operations/operation';
import { findOperation, runOperation } from '../../src/operations/run';
import { requirePacket } from '../../src/store/packets';
import { Store, type StoreOptions } from '../../src/store/store';
import { Project } from './project';

export function scratchProject() {
  const project = new Project();
  onTestFinished(() => project.remove());
  return project;
}

export function desk(options: StoreOptions = {}, project = scratchProject()) {
  let skew = 0;
  const store = new Store(project.root, { clock: () => Date.now() + skew, ...options });
  const person: Caller = { store, via: 'panel' };
  const seen = (id: string) => ({ id, wording: wordingOf(requirePacket(store.peek(), id)) });
  return {
    project,
    store,
    person,
    seen,
    /** Runs an operation as an agent. It returns at once unless told to wait. */
    call: (name: string, input: unknown = {}, caller: Partial<Caller> = {}): Promise<any> =>
      runOperation(findOperation(name), input, { store, via: 'agent', waitSeconds: 0, ...caller }),
    /** Answers as the panel does. */
    answer: (id: string, reply: string | Reply) =>
      confirmAnswer(person, seen(id), typeof reply === 'string' ? { picks: [reply] } : reply),
    passTime: (milliseconds: number) => void (skew += milliseconds),
  };
}

export type Desk = ReturnType<typeof desk>;

/** A desk in a git repository with one commit, and a way to open another in a new worktree of it. */
export function repositoryDesk() {
  const at = desk();
  at.project.initGit().commit('Start');
  return { ...at, worktree: (branch: string, root?: string) => desk({}, at.project.worktree(branch, root)) };
}
