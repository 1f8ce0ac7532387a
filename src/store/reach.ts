// Reading for a person, who sees several checkouts and repositories at once.
import type { Packet, Problem } from '../core/packet';
import { inOthers } from './checkouts';
import type { Files } from './files';
import { openInRepository, questionKey, storesInReach } from './homes';
import { describeProblem, scanOpen } from './packets';
import type { Store } from './store';

/** The first of each repository's checkouts, from which all the others can be read. */
export function onePerRepository<T>(all: T[], storeOf: (item: T) => Store): T[] {
  const firsts = new Map<string, T>();
  for (const item of all) {
    const store = storeOf(item);
    const { root } = store.repository?.shared ?? store;
    if (!firsts.has(root)) firsts.set(root, item);
  }
  return [...firsts.values()];
}

export interface ProblemAt extends Problem {
  /** The root of the checkout that has the file. */
  root: string;
}

/** Names the checkout, unless it is the one at `ownRoot`. */
export function describeProblemAt(problem: ProblemAt, ownRoot: string): string {
  return (problem.root === ownRoot ? '' : `${problem.root}/`) + describeProblem(problem);
}

/** A broken file that is committed is in every checkout, and is reported in the first. */
export function withProblemsElsewhere(files: Files, own: Problem[], find: (other: Files) => Problem[]): ProblemAt[] {
  const at = ({ layout }: Files, problems: Problem[]): ProblemAt[] =>
    problems.map((problem) => ({ ...problem, root: layout.root }));
  const all = [...at(files, own), ...inOthers(files, (other) => at(other, find(other)))];
  return all.filter(({ file, root }) => all.find((first) => first.file === file)?.root === root);
}

export interface OpenInReach {
  open: { packet: Packet; root: string }[];
  problems: ProblemAt[];
}

/** The open packets of all checkouts and submodules, each once, with the root of its home. */
export async function readOpenInReach(store: Store): Promise<OpenInReach> {
  const open = new Map<string, OpenInReach['open'][number]>();
  const problems: ProblemAt[] = [];
  const problemsIn = (files: Files): Problem[] => scanOpen(files).problems;
  for (const viewer of onePerRepository(storesInReach(store), (each) => each))
    await viewer.read((files) => {
      // Each worktree has its own clone of a submodule, with the questions that were committed there.
      for (const { packet, home } of openInRepository(files)) {
        const key = questionKey(packet);
        if (!open.has(key)) open.set(key, { packet, root: home.layout.root });
      }
      problems.push(...withProblemsElsewhere(files, problemsIn(files), problemsIn));
    });
  return { open: [...open.values()], problems };
}
