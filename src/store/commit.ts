// Publishes several files as one change. They are staged in the writer's ticket with a plan, flushed, and then
// renamed into place. Whoever finds a whole plan in an abandoned ticket carries it out.
import { readFileSync } from 'node:fs';
import { DecisionError } from '../core/errors';
import { isObject } from '../core/json';
import { digest } from '../core/packet';
import { isAbsent, patiently, statOf, type Disk } from './disk';
import { folderOf, type Layout } from './layout';

export const PLAN = 'plan';

export interface Write {
  /** The path below `.paqad/decisions`. */
  file: string;
  text: string;
  /** Files that go once this one is in place. */
  replaces: string[];
  durable: boolean;
}

interface Step {
  file: string;
  replaces: string[];
  digest: string;
  /** The digest of what the file held when the plan was made, if it existed. */
  before?: string;
}

function textAt(path: string): string | undefined {
  // latin1 keeps every byte, so a file in any encoding can be compared.
  return statOf(path)?.isFile() ? readFileSync(path, 'latin1') : undefined;
}

function digestAt(path: string): string | undefined {
  const text = textAt(path);
  return text === undefined ? undefined : digest(text);
}

/** Waits for all, so that nothing is still writing when a failure is reported. */
async function all(tasks: Promise<void>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(tasks)) if (outcome.status === 'rejected') throw outcome.reason;
}

function flushFolders(layout: Layout, disk: Disk, files: string[]): Promise<void> {
  return all(
    [...new Set(files.map(folderOf))].map((folder: string): Promise<void> => disk.flushFolder(layout.path(folder))),
  );
}

export async function commit(layout: Layout, disk: Disk, ticket: string, writes: Write[]): Promise<void> {
  const staged = (name: string | number): string => layout.path(`${ticket}/${name}`);
  const durable = writes.some((write: Write): boolean => write.durable);
  const grown: string[] = [];
  for (const folder of new Set(
    writes.flatMap(({ file, replaces }: Write): string[] => [file, ...replaces].map(folderOf)),
  )) {
    grown.push(...layout.makeFolder(folder, disk));
    disk.requireWritable(layout.path(folder));
  }
  const steps = writes.map(({ file, replaces, text }: Write): Step => ({
    file,
    replaces,
    digest: digest(Buffer.from(text).toString('latin1')),
    before: digestAt(layout.path(file)),
  }));

  const backups = new Map<string, Buffer>();
  const published: string[] = [];
  try {
    await all([
      ...writes.map((write: Write, index: number): Promise<void> =>
        disk.create(staged(index), write.text, write.durable),
      ),
      disk.create(staged(PLAN), JSON.stringify(steps), durable),
      ...grown.map((path: string): Promise<void> => disk.flushFolder(path)),
    ]);
    for (const [index, { file, before }] of steps.entries()) {
      if (before !== undefined) backups.set(file, readFileSync(layout.path(file)));
      await patiently((): void => disk.rename(staged(index), layout.path(file)));
      published.push(file);
    }
    await flushFolders(
      layout,
      disk,
      writes.flatMap((write: Write): string | [] => (write.durable ? write.file : [])),
    );
  } catch (error) {
    if (!statOf(layout.path(ticket)))
      throw new DecisionError(
        'storage',
        'This write stalled, and another process took over. Read the decision again to see what stands.',
      );
    await rollBack(layout, disk, ticket, published, backups);
    throw error;
  }
  await removeReplaced(layout, disk, steps);
}

async function rollBack(
  layout: Layout,
  disk: Disk,
  ticket: string,
  published: string[],
  backups: Map<string, Buffer>,
): Promise<void> {
  await patiently((): void => disk.remove(layout.path(`${ticket}/${PLAN}`)));
  for (const file of published.reverse()) {
    const backup = backups.get(file);
    const restored = layout.path(`${ticket}/restored`);
    if (backup) await disk.create(restored, backup, true);
    await patiently((): void => (backup ? disk.rename(restored, layout.path(file)) : disk.remove(layout.path(file))));
  }
}

async function removeReplaced(layout: Layout, disk: Disk, steps: Step[]): Promise<void> {
  for (const { file, replaces } of steps) {
    if (replaces.length === 0 || !statOf(layout.path(file))) continue;
    // The change stands by now, and a leftover open copy loses to the closed one.
    for (const old of replaces) await patiently((): void => disk.remove(layout.path(old))).catch((): void => undefined);
  }
}

// A plan can arrive in a cloned repository, so it may name the store's own files only.
const STORE_FILE = /^((pending|parked|resolved|withdrawn|tasks|\.local\/[a-z]+)\/[\w#][\w.#-]*|index)\.json$/i;

function isStep(value: unknown): value is Step {
  if (!isObject(value) || !Array.isArray(value.replaces)) return false;
  return [value.file, ...(value.replaces as unknown[])].every(
    (file: unknown): boolean => typeof file === 'string' && STORE_FILE.test(file),
  );
}

function readPlan(layout: Layout, ticket: string): Step[] {
  if (!statOf(layout.path(ticket))?.isDirectory()) return [];
  try {
    const steps: unknown = JSON.parse(textAt(layout.path(`${ticket}/${PLAN}`)) ?? '[]');
    return Array.isArray(steps) && steps.every(isStep) ? steps : [];
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

/** Finishes what a stopped writer had fully staged, and discards anything less. */
export async function recover(layout: Layout, disk: Disk, ticket: string): Promise<void> {
  const steps = readPlan(layout, ticket);
  const staged = (index: number): string => layout.path(`${ticket}/${index}`);
  const held = ({ file }: Step): string | undefined =>
    layout.hasFolder(folderOf(file)) ? digestAt(layout.path(file)) : undefined;
  const whole = steps.every(
    (step: Step, index: number): boolean => (digestAt(staged(index)) ?? held(step)) === step.digest,
  );
  if (whole) {
    for (const [index, step] of steps.entries()) {
      // A file that git or a person has changed since then is left as it is.
      if (!statOf(staged(index)) || held(step) !== step.before) continue;
      layout.makeFolder(folderOf(step.file), disk);
      await patiently((): void => disk.rename(staged(index), layout.path(step.file)));
    }
    await flushFolders(
      layout,
      disk,
      steps.map(({ file }: Step): string => file),
    ).catch((error: unknown): void => {
      if (!isAbsent(error)) throw error;
    });
    for (const { replaces } of steps) for (const old of replaces) layout.hasFolder(folderOf(old));
    await removeReplaced(layout, disk, steps);
  }
  await patiently((): void => disk.remove(layout.path(ticket)));
}
