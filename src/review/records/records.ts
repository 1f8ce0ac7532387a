// A checkout's decision records, kept in step with the disk. Nothing is read until somebody asks.
import type { Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Decided } from '../../store/closed/decided';
import { isSettled, sameFile } from '../../store/freshness';
import { isUniqueId } from '../../store/kept/copies';
import type { Store } from '../../store/store';
import { digestOf } from '../../util/digest';
import { CodedError, tooLarge, unreadable } from '../../util/errors';
import { isAbsent, realPathOf } from '../../util/fs';
import { decodeText } from '../../util/json';
import { projectPath } from '../../util/paths';
import { MIB } from '../../util/sizes';
import { quote, slug } from '../../util/text';
import { decidedAround } from '../histories';
import { ADR_DIR, isNearUsualFolder, isTimeToPause, LOG4BRAINS, stemOfFile, Survey } from './folders';
import type { DecisionRecord, Stated } from './record';

/** Only this much of a file is parsed, so that a huge one cannot stall the process. */
const MOST_CHARACTERS = 50_000;
const MOST_MIB = 8;

interface KnownFile {
  /** Undefined while the file is so new that another change might not show in them. */
  stats?: Stats;
  digest: string;
  stated?: Stated;
}

async function textAt(path: string): Promise<string> {
  if ((await stat(path)).size > MOST_MIB * MIB) throw tooLarge(`is larger than ${MOST_MIB} MiB`);
  return decodeText(await readFile(path))
    .slice(0, MOST_CHARACTERS)
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ');
}

function describeFailure(path: string, error: unknown): string {
  return `${path} ${error instanceof CodedError ? error.message : unreadable(error)}.`;
}

/** An export counts as a record only where its decision is gone. Anybody's record could be called D-4. */
function isCopyOf(decided: Decided, id: string | undefined, title: string): boolean {
  if (id === undefined) return false;
  if (isUniqueId(id)) return decided.get(id) !== undefined;
  return decided.withId(id).some((packet) => slug(packet.title) === slug(title));
}

export class Records {
  /** Newest first. A record that has not changed stays the same object. */
  all: readonly DecisionRecord[] = [];
  /** The folders that were read or are set, relative to the project. */
  folders: readonly string[] = [];
  /** What could not be read, a sentence each. */
  problems: readonly string[] = [];
  private known: Map<string, KnownFile> = new Map();
  private stated: Map<string, Stated> = new Map();
  private readonly inTurn: LimitFunction = pLimit(1);

  constructor(private readonly store: Store) {}

  /** For a watcher: whether a change to this file or folder, relative to the project, calls for `refresh`. */
  dependsOn(changed: string): boolean {
    const path = changed.replaceAll('\\', '/');
    const isNear = (folder: string): boolean =>
      folder === '' ? !path.includes('/') : `${path}/`.startsWith(`${folder}/`) || folder.startsWith(`${path}/`);
    return [ADR_DIR, LOG4BRAINS].includes(path) || isNearUsualFolder(path) || this.folders.some(isNear);
  }

  /** Catches up with the disk. */
  refresh(): Promise<this> {
    return this.inTurn(async () => {
      const root = realPathOf(this.store.root);
      const survey = new Survey(root);
      const set = await this.setFolders(root, survey);
      this.folders = [...new Set([...set, ...(await survey.usualFolders())])];
      for (const folder of this.folders) if ((await survey.resolve(folder))?.isFolder) await survey.collect(folder);
      const stated = await this.readAll(root, survey);
      const isSame =
        stated.size === this.stated.size && [...stated].every(([path, each]) => this.stated.get(path) === each);
      if (!isSame) await this.take(stated);
      this.problems = survey.problems;
      return this;
    });
  }

  private async setFolders(root: string, survey: Survey): Promise<string[]> {
    const folders: string[] = [];
    for (const file of [ADR_DIR, LOG4BRAINS]) {
      const config = await survey.resolve(file);
      if (!config) continue;
      try {
        const text = await textAt(join(root, config.path));
        const named =
          file === ADR_DIR ? text.split(/[\r\n]/) : (await import('./records.entry')).log4brainsFolders(text);
        for (const name of named.map((each) => each.trim()).filter(Boolean)) {
          const path = /^\.[/\\]?$/.test(name) ? '' : projectPath(this.store.root, name)?.replace(/\/$/, '');
          const found = path === undefined ? undefined : await survey.resolve(path);
          if (path !== undefined) folders.push(found?.path ?? path);
          if (!found?.isFolder)
            survey.problems.push(`${file} names ${quote(name)}, which is not a folder in the project.`);
        }
      } catch (error) {
        survey.problems.push(describeFailure(file, error));
      }
    }
    return folders;
  }

  private async readAll(root: string, { files, problems }: Survey): Promise<Map<string, Stated>> {
    const [known, found] = [new Map<string, KnownFile>(), new Map<string, Stated>()];
    const decided = decidedAround(this.store);
    if (files.size > 0) await decided.refresh();
    let passed = 0;
    for (const path of files) {
      const [, id, title = ''] = /^(D-[A-Z0-9]+)(?:-(.*))?$/.exec(stemOfFile(path)) ?? [];
      if (isCopyOf(decided, id, title)) {
        if (isTimeToPause(passed++)) await nextTurn();
        continue;
      }
      try {
        const file = await this.read(root, path);
        known.set(path, file);
        if (file.stated && !isCopyOf(decided, file.stated.exportOf, file.stated.title)) found.set(path, file.stated);
      } catch (error) {
        if (!isAbsent(error)) problems.push(describeFailure(path, error));
      }
    }
    this.known = known;
    return found;
  }

  private async read(root: string, path: string): Promise<KnownFile> {
    const [before, stats] = [this.known.get(path), await stat(join(root, path))];
    if (before?.stats && sameFile(before.stats, stats)) return before;
    const settled = isSettled(stats) ? stats : undefined;
    const text = await textAt(join(root, path));
    const digest = digestOf(text);
    const stated = digest === before?.digest ? before.stated : (await import('./records.entry')).readRecord(text, path);
    return { stats: settled, digest, stated };
  }

  private async take(stated: Map<string, Stated>): Promise<void> {
    const before = new Map(this.all.map((record) => [record.path, record]));
    this.all = (await import('./records.entry')).linkRecords(stated).map((record) => {
      const old = before.get(record.path);
      const isSame =
        this.stated.get(record.path) === stated.get(record.path) &&
        isDeepStrictEqual(old?.supersededBy, record.supersededBy);
      return old && isSame ? old : record;
    });
    this.stated = stated;
  }
}

const records = new WeakMap<Store, Records>();

/** The checkout's one set of records, which may be behind the disk or not yet read. */
export function recordsOf(store: Store): Records {
  const found = records.get(store) ?? new Records(store);
  records.set(store, found);
  return found;
}
