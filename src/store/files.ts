import { readFileSync, type Stats } from 'node:fs';
import { LIMITS } from '../core/limits';
import type { Problem } from '../core/packet';
import { CodedError, errnoOf, invalid, tooLarge, unreadable } from '../util/errors';
import { isAbsent, namesIn, statOf } from '../util/fs';
import { decodeText, parseJson } from '../util/json';
import { MIB } from '../util/sizes';
import { isSettled, sameFile } from './freshness';
import { folderOf, type Layout } from './layout';

/** A file's value, its problems, or both. */
export interface Loaded<T> {
  value?: T;
  problems: Problem[];
}

/** Turns parsed JSON into a value. It throws if it cannot, and adds lesser faults to `causes`. */
export type Interpret<T> = (json: unknown, causes: string[]) => T;

export type FileCache = Map<string, { stats: Stats; loaded: Loaded<unknown> }>;

export function interpreted<T>(file: string, read: () => unknown, interpret: Interpret<T>): Loaded<T> {
  const causes: string[] = [];
  const problem = (cause: string): Problem => ({ file, cause });
  try {
    const value = interpret(read(), causes);
    return { value, problems: causes.map(problem) };
  } catch (error) {
    if (isAbsent(error) || !errnoOf(error)) throw error;
    return {
      problems: [problem(error instanceof CodedError ? error.message : unreadable(error))],
    };
  }
}

/** Reads JSON files below `.paqad/decisions`. It never writes. */
export class Files {
  constructor(
    readonly layout: Layout,
    readonly cache?: FileCache,
  ) {}

  /** The names of a folder's JSON files. */
  names(folder: string): string[] {
    if (!this.layout.hasFolder(folder)) return [];
    return namesIn(this.layout.path(folder)).filter((name) => !name.startsWith('.') && /\.json$/i.test(name));
  }

  /** Undefined if there is no such file. */
  load<T>(file: string, interpret: Interpret<T>, maxBytes: number = LIMITS.fileBytes): Loaded<T> | undefined {
    const path = this.layout.path(file);
    const stats = this.layout.hasFolder(folderOf(file)) ? statOf(path) : undefined;
    const cached = this.cache?.get(file);
    if (cached && stats && sameFile(cached.stats, stats)) return cached.loaded as Loaded<T>;
    if (cached) this.cache?.delete(file);
    if (!stats) return undefined;
    try {
      const loaded = interpreted(file, () => readJson(path, stats, maxBytes), interpret);
      if (loaded.value && isSettled(stats.ctimeMs, Date.now())) this.cache?.set(file, { stats, loaded });
      return loaded;
    } catch (error) {
      if (isAbsent(error)) return undefined;
      throw error;
    }
  }
}

function readJson(path: string, stats: Stats, maxBytes: number): unknown {
  if (stats.isSymbolicLink()) throw invalid('is a symbolic link, which is never followed');
  if (!stats.isFile()) throw invalid('is not a regular file');
  if (stats.size > maxBytes) throw tooLarge(`is larger than the limit of ${maxBytes / MIB} MiB`);
  return parseJson(decodeText(readFileSync(path)));
}
