// What the file hook reads: the standing decisions by what they are about, and the renames. Both are only caches.
import { existsSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFor } from '../../store/cache';
import { mayHaveSharedStore } from '../../store/projectRoot';
import { pathsUp } from '../../util/formerNames';
import { statOf, unlessItFails } from '../../util/fs';
import { worktreeAround } from '../../util/gitLayout';
import { VERSION } from '../../util/version';
import { Table } from './table';

/** The scope of the rules that name no files. */
export const PROJECT = '';
/** Before a folder, the key of the globs that start in it. No path has it. */
export const GLOBS_IN = '\0';
/** Before a rule's origin, the key of its offset. */
export const RULE_NOW = '\0\0';
/** Goes up when the tables' layout or wording changes. */
export const FORMAT = `${VERSION}/5`;

export interface Places {
  root: string;
  decisions: string;
  moves: string;
  /** A folder for the whole repository, since a session can move to another worktree. */
  sessions: string;
  /** Changes with every commit, switch and pull. */
  headLog?: string;
}

export function placesOf(root: string): Places {
  const worktree = worktreeAround(root);
  const own = cacheFor(root);
  return {
    root,
    decisions: join(own, 'by-file'),
    moves: join(own, 'moves'),
    sessions: `${worktree ? cacheFor(worktree.commonDir) : own}-sessions`,
    headLog: worktree && join(worktree.gitDir, 'logs', 'HEAD'),
  };
}

export function mayHaveDecisions(root: string): boolean {
  return existsSync(join(root, '.paqad', 'decisions', 'resolved')) || mayHaveSharedStore(root);
}

export interface Header {
  format: string;
  root: string;
  /** By the disk's clock. */
  readAt: number;
  /** The table stands while these are as `stamp` says. */
  watched: string[];
  stamp: string;
  /** Whether any decision names a file. */
  namesFiles?: boolean;
  /** Changes whenever the rules do. */
  rules?: string;
}

export type Cached = Table<Header>;

/** Under a scope's key: what changes with its decisions, and their offsets, the weightiest first. */
export type Listed = [signature: string, offsets: number[]];
export type Globs = [glob: string, pattern: string][];

export interface Entry {
  /** The id of the first decision on its question, which all changes to that share. */
  origin: string;
  /** Differs for each of those changes, and for one made in place. */
  version: string;
  namedOn: string;
  /** If it is a rule, its question in quotes, and its id. */
  rule?: string;
  text: string;
}

export function statsOf(path: string): Stats | undefined {
  return unlessItFails(() => statOf(path));
}

export function stampOf(paths: string[]): string {
  return paths.map((path) => statsOf(path)?.ctimeMs).join();
}

export function readIfCurrent(file: string, root: string): Cached | undefined {
  const table = Table.open<Header>(file);
  const { format, root: builtFor, watched = [], stamp } = table?.header ?? {};
  return format === FORMAT && builtFor === root && stamp === stampOf(watched) ? table : undefined;
}

/**
 * A move changes what was moved and the folder that it came to, and an edit in place only the first. A file that was
 * written since the last commit has moved too, once its original is deleted.
 */
export function mayHaveMoved({ root, headLog = '' }: Places, file: string, since: number): boolean {
  const times = [...pathsUp(file), ''].map((path) => statsOf(join(root, path))?.ctimeMs ?? 0);
  const [own = 0, folder = 0] = times;
  if (folder >= since && own > (statsOf(headLog)?.ctimeMs ?? 0)) return true;
  return times.some((time, index) => time >= since && (times[index + 1] ?? 0) >= since);
}

export function wasDeleted(root: string, file: string, since: number): boolean {
  const path = join(root, file);
  return !statsOf(path) && (statsOf(dirname(path))?.ctimeMs ?? since) >= since;
}
