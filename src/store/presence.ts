// Who is here: editors that show this project, and askers that wait for an answer.
// Each keeps a small file fresh, so one that dies simply fades.
import { lutimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { statOf } from '../util/fs';
import { isObject } from '../util/json';
import { ownedName, ownerIsGone } from '../util/processes';
import type { Files } from './files';
import { EDITORS, folderOf, LOCAL, makeLocalFolder, WAITERS } from './layout';
import type { Store } from './store';

const HEARTBEAT_MS = 10_000;
const FADE_MS = 35_000;
/** An asker between two waits still counts as waiting for this long. */
const BETWEEN_WAITS_MS = 60_000;
/** How long an editor may take to notice a project's first use. */
export const HANDSHAKE_MS = 1500;

export interface Waiter {
  list: string;
  by?: string;
  /** The asker ends with the process that wrote this, where a command line's comes back in a new one. */
  server?: boolean;
  /** Set between two waits: when the asker stops counting as waiting. */
  until?: number;
}

/** Presence is a courtesy. Failing to write it must not fail a question or an answer. */
async function tryToWrite(store: Store, folder: string, name: string, content: object): Promise<void> {
  try {
    const { layout } = store.peek();
    await makeLocalFolder(layout, folder, store.disk);
    await store.disk.create(layout.path(`${folder}/${name}`), JSON.stringify(content), false);
  } catch {
    return;
  }
}

function tryToRemove(store: Store, file: string): void {
  try {
    if (store.peek().layout.hasFolder(folderOf(file))) store.disk.remove(store.path(file));
  } catch {
    return;
  }
}

/** A presence file that stays fresh, and comes back if its folder is deleted and made again. */
export class PresenceFile {
  private readonly name: string = `${ownedName()}.json`;
  private readonly heartbeat: NodeJS.Timeout = setInterval(() => void this.refresh(), HEARTBEAT_MS).unref();
  private writing: Promise<void> = Promise.resolve();
  private stopped: boolean = false;
  private written: string | undefined;

  constructor(
    private readonly store: Store,
    private readonly folder: typeof EDITORS | typeof WAITERS,
    private content: object = {},
  ) {}

  /** Whether the file was in place at the last refresh. */
  get isAnnounced(): boolean {
    return this.written !== undefined;
  }

  /** An editor announces nothing in a project where the product has not been used. */
  refresh(content: object = this.content): Promise<void> {
    this.content = content;
    return (this.writing = this.writing.then(() => this.touch()).catch(() => undefined));
  }

  private async touch(): Promise<void> {
    const { store, folder, name, content, written } = this;
    const { layout } = store.peek();
    const [path, text] = [layout.path(`${folder}/${name}`), JSON.stringify(content)];
    const isThere = layout.hasFolder(folder) && statOf(path) !== undefined;
    if (!isThere) this.written = undefined;
    if (this.stopped || (folder === EDITORS && !layout.hasFolder(LOCAL))) return;
    if (isThere && text === written) return lutimesSync(path, new Date(), new Date());
    if (isThere) {
      // Readers skip a name that starts with a dot, and so never see half of the new content.
      tryToRemove(store, `${folder}/.${name}`);
      await store.disk.create(layout.path(`${folder}/.${name}`), text, false);
      store.disk.rename(layout.path(`${folder}/.${name}`), path);
    } else {
      for (const { file, live } of presencesIn(store.peek(), folder)) if (!live) tryToRemove(store, file);
      await tryToWrite(store, folder, name, content);
    }
    if (statOf(path)) this.written = text;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.heartbeat);
    await this.writing;
    tryToRemove(this.store, `${this.folder}/${this.name}`);
  }
}

interface Presence {
  file: string;
  live: boolean;
  waiter?: Waiter;
}

function asWaiter(json: unknown): Waiter | undefined {
  if (!isObject(json) || typeof json.list !== 'string') return undefined;
  return {
    list: json.list,
    by: typeof json.by === 'string' ? json.by : undefined,
    server: json.server === true,
    until: typeof json.until === 'number' ? json.until : undefined,
  };
}

function presencesIn(files: Files, folder: string): Presence[] {
  return files.names(folder).map((name) => {
    const file = `${folder}/${name}`;
    const waiter = folder === WAITERS ? files.load(file, asWaiter)?.value : undefined;
    if (waiter?.until !== undefined)
      return { file, waiter, live: waiter.until > Date.now() && !(waiter.server && ownerIsGone(name)) };
    const touched = statOf(files.layout.path(file))?.mtimeMs ?? 0;
    return { file, waiter, live: !ownerIsGone(name) && Date.now() - touched < FADE_MS };
  });
}

export function waitersOf(files: Files): Waiter[] {
  return presencesIn(files, WAITERS).flatMap(({ live, waiter }) => (live && waiter) || []);
}

/** What the editors that are announced in a store say of themselves. */
export function editorsIn(files: Files): unknown[] {
  return presencesIn(files, EDITORS).flatMap(
    ({ file, live }) => (live && files.load(file, (json) => json)?.value) || [],
  );
}

/** The time until which editors may still be announcing themselves, after a first use of any of these stores. */
export function handshakeEnd(places: Store[]): number {
  const firstUse = Math.max(...places.map((place) => statOf(place.path(`${LOCAL}/.gitignore`))?.mtimeMs ?? 0));
  return firstUse + HANDSHAKE_MS;
}

/** Says whether an asker whose wait has ended is expected back. */
export async function markBetweenWaits(store: Store, waiter: Waiter, expectedBack: boolean): Promise<void> {
  try {
    const earlier = presencesIn(store.peek(), WAITERS).filter(
      (entry) => entry.waiter?.list === waiter.list && entry.waiter.until !== undefined,
    );
    if (expectedBack)
      await tryToWrite(store, WAITERS, `${ownedName()}.json`, { ...waiter, until: Date.now() + BETWEEN_WAITS_MS });
    for (const { file } of earlier) tryToRemove(store, file);
  } catch {
    return;
  }
}

/**
 * Whether an editor shows this project, from any checkout. An editor announces itself only where `.local` exists, so
 * that an unused workspace gets no files. On first use this makes the folder and gives the editor a moment.
 */
export async function editorIsOpen(store: Store): Promise<boolean> {
  const shared = store.repository?.shared;
  if (shared) await makeLocalFolder(shared.layout(), LOCAL, store.disk).catch(() => undefined);
  await makeLocalFolder(store.layout(), LOCAL, store.disk);
  const places = shared ? [shared, store] : [store];
  const deadline = Math.min(handshakeEnd(places), Date.now() + HANDSHAKE_MS);
  for (;;) {
    if (places.some((place) => presencesIn(place.peek(), EDITORS).some(({ live }) => live))) return true;
    if (Date.now() >= deadline) return false;
    await sleep(10);
  }
}
