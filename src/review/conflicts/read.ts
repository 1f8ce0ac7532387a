// Finds a checkout's conflicts. Where its closed folders hold none, that costs no read and no git.
import { basename } from 'node:path/posix';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LIMITS } from '../../core/limits';
import type { Packet } from '../../core/packet';
import { idOfFileName } from '../../core/readPacket';
import type { History } from '../../store/closed/history';
import type { Store } from '../../store/store';
import { contentOf, digestAt } from '../../store/write/plan';
import { splitAtMarkers } from '../../util/conflictMarkers';
import { unlessItFails } from '../../util/fs';
import { decodeText } from '../../util/json';
import { compareText } from '../../util/text';
import { decidedOf } from '../histories';
import { namesInProgress, namesOfSides } from './branches';
import { mayKeep, type Conflict } from './conflict';
import { withLatestSides } from './latest';
import { isInHead, unmergedFiles, versionIn, versionsInCommits, versionsInIndex, type Versions } from './versions';

/** Each costs several runs of git. The rest are listed as unreadable files until their turn comes. */
const MOST_CONFLICTS = 20;

interface Reading {
  store: Store;
  useGit: boolean;
  unmerged: Set<string>;
  inProgress: Awaited<ReturnType<typeof namesInProgress>>;
}

/** By id, the closed files that cannot be read, with any other closed file of that id. */
function suspectsIn(history: History): Map<string, string[]> {
  const suspects = new Map<string, string[]>();
  for (const { file } of [...history.problems, ...history.twins]) {
    const id = /\/.*\.json$/i.test(file) ? idOfFileName(basename(file)) : undefined;
    if (id) suspects.set(id, [...new Set([file, history.get(id)?.file ?? file, ...(suspects.get(id) ?? [])])].sort());
  }
  return suspects;
}

async function wholeVersions({ store, useGit, unmerged }: Reading, file: string, marked?: Versions): Promise<Versions> {
  const staged = unmerged.has(file) ? await versionsInIndex(store.root, file) : undefined;
  if (staged?.every(Boolean)) return staged;
  return marked && useGit ? versionsInCommits(store.root, file, marked) : (marked ?? [undefined, undefined]);
}

/** An answer and a withdrawal that differ much are two files to git, and it marks neither. */
async function twinsInOrder({ store, useGit }: Reading, a: Packet, b: Packet): Promise<Versions | undefined> {
  const [hasA, hasB] = useGit ? [await isInHead(store.root, a), await isInHead(store.root, b)] : [];
  return hasA === hasB ? undefined : hasA ? [a, b] : [b, a];
}

async function readConflict(reading: Reading, id: string, paths: string[]): Promise<Conflict | undefined> {
  const { store, inProgress } = reading;
  const layout = store.layout();
  const files = Object.fromEntries(paths.map((file) => [file, unlessItFails(() => digestAt(layout, file))]));
  const texts = paths.map(
    (file) => unlessItFails(() => decodeText(contentOf(layout, file, LIMITS.fileBytes) ?? Buffer.of())) ?? '',
  );
  const between = ([ours, theirs]: Versions, names: (string | undefined)[] = []): Conflict | undefined =>
    ours &&
    theirs && {
      id,
      files,
      sides: [
        { packet: ours, from: names[0] },
        { packet: theirs, from: names[1] },
      ],
    };

  const clean = paths.map((file, at) => versionIn(texts[at], file));
  const [a, b] = clean;
  if (a && b) {
    if (a.folder === b.folder) return undefined;
    const ordered = await twinsInOrder(reading, a, b);
    return ordered ? between(ordered, inProgress) : between([a, b]);
  }
  const at = Math.max(0, clean.indexOf(undefined));
  const file = paths[at] ?? '';
  const [ours, theirs] = splitAtMarkers(texts[at] ?? '') ?? [];
  const marked: Versions | undefined = ours && [versionIn(ours.text, file), versionIn(theirs?.text, file)];
  return between(
    await wholeVersions(reading, file, marked),
    namesOfSides(store, inProgress, [ours?.label, theirs?.label]),
  );
}

/** Those that a pick can settle, oldest question first. Without `useGit`, the markers are all that is read. */
export async function conflictsIn(history: History, useGit: boolean, only?: string): Promise<Conflict[]> {
  const suspects = [...suspectsIn(history)].filter(([id]) => only === undefined || id === only);
  if (suspects.length === 0) return [];
  const { store } = history;
  const unmerged = useGit ? await unmergedFiles(store.root).catch(() => undefined) : undefined;
  const inProgress = await namesInProgress(store, unmerged !== undefined);
  const reading = { store, useGit: unmerged !== undefined, unmerged: unmerged ?? new Set<string>(), inProgress };
  const conflicts: Conflict[] = [];
  for (const [id, files] of suspects.sort(([a], [b]) => compareText(a, b))) {
    const conflict = await readConflict(reading, id, files);
    if (conflict?.sides.some(mayKeep)) conflicts.push(conflict);
    if (conflicts.length === MOST_CONFLICTS) break;
    await nextTurn();
  }
  if (!reading.useGit || conflicts.length === 0) return conflicts;
  const { links } = await decidedOf(store).refresh();
  return Promise.all(conflicts.map((conflict) => withLatestSides(store.root, links, conflict)));
}
