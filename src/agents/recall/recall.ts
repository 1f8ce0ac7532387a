// Tells an agent what stands for the files that it reads or edits. This runs after most tool calls, so it reads tables,
// and loads the store only to make them again.
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { findProjectRoot, followedRoot } from '../../store/projectRoot';
import { ALWAYS } from '../../util/formerNames';
import { realPathOf } from '../../util/fs';
import { groupBy } from '../../util/groupBy';
import type { JsonObject } from '../../util/json';
import type { HookCall } from '../hooks/job';
import { fileText } from './fileText';
import { Memory, type Marks } from './memory';
import {
  mayHaveDecisions,
  mayHaveMoved,
  placesOf,
  PROJECT,
  readIfCurrent,
  wasDeleted,
  type Cached,
  type Places,
} from './tables';
import { touchedFiles } from './touched';
import { scopesOver, untoldIn, type Scopes } from './untold';

const SEEN = 'file ';

/** As the project names it. A link has two names, and either may be the one that was decided on. */
function namesIn(root: string, path: string): string[] {
  const real = realPathOf(path);
  return [relative(root, path), ...(real === path && path.startsWith(root) ? [] : [relative(realPathOf(root), real)])]
    .filter((name) => name !== '' && !isAbsolute(name) && name.split(sep)[0] !== '..')
    .map((name) => name.replaceAll(sep, '/').normalize());
}

/** An agent can edit a worktree without entering it. */
function rootFor(root: string, folder: string): string {
  return findProjectRoot(folder) === root ? root : followedRoot(root, folder);
}

async function movesFor(places: Places, files: string[], unseen: string[]): Promise<Cached | undefined> {
  const { root, headLog } = places;
  if (!headLog) return undefined;
  const moves = readIfCurrent(places.moves, root);
  // Deleting a file can complete a move.
  const isStale = (since: number): boolean =>
    unseen.some((file) => mayHaveMoved(places, file, since)) || files.some((file) => wasDeleted(root, file, since));
  return moves && !isStale(moves.header.readAt) ? moves : (await import('../hooks/hookJobs.entry')).buildMoves(places);
}

function tell(byFile: Map<string, Scopes>, decisions: Cached, memory: Memory, marks: Marks): string | undefined {
  const scopes: Scopes = new Map();
  for (const [scope, until] of [...byFile.values()].flatMap((each) => [...each]))
    if (until > (scopes.get(scope) ?? '')) scopes.set(scope, until);
  if (memory.hasBegun(marks)) scopes.set(PROJECT, ALWAYS);
  const first = untoldIn(scopes, decisions, marks);
  if (first.untold.length === 0) return void memory.add([...first.counted.values()].flat());
  return memory.alone(() => {
    const known = memory.read();
    // Reading a folder's thousands of decisions twice would show.
    const findings = String([...known]) === String([...marks]) ? first : untoldIn(scopes, decisions, known);
    if (findings.untold.length === 0) return undefined;
    const { text, marks: told } = fileText(byFile, findings);
    memory.add(told);
    return text;
  });
}

async function textFor(call: HookCall, root: string, paths: string[]): Promise<string | undefined> {
  const files = [...new Set(paths.flatMap((path) => namesIn(root, path)))];
  if (files.length === 0 || !mayHaveDecisions(root)) return undefined;

  const places = placesOf(root);
  const decisions =
    readIfCurrent(places.decisions, root) ?? (await (await import('../hooks/hookJobs.entry')).buildDecisions(places));
  const memory = new Memory(places.sessions, call);
  const marks = memory.read();
  // Saving by a rename looks like a move, so git is asked of a file only the first time.
  const unseen = files.filter((file) => !marks.has(SEEN + file));
  const moves = decisions.header.namesFiles ? await movesFor(places, files, unseen) : undefined;
  const byFile = new Map(files.map((file) => [file, scopesOver(file, decisions, moves)]));
  const text = tell(byFile, decisions, memory, marks);
  memory.add(unseen.map((file) => [SEEN + file, 'yes']));
  return text;
}

/** One text is about one worktree, the agent's own if it can be. What is left comes when its file is next touched. */
export async function recall(call: HookCall): Promise<JsonObject | undefined> {
  const { host, event, root: own } = call;
  const byRoot = groupBy(touchedFiles(event, own), (path) => rootFor(own, dirname(path)));
  for (const root of new Set([own, ...byRoot.keys()])) {
    const text = await textFor(call, root, byRoot.get(root) ?? []);
    if (text !== undefined) return host.replies.news(text, String(event.hook_event_name));
  }
  return undefined;
}

/** After a start or a compaction everything is untold. From then on, any file brings the project's rules that are. */
export function beginSession(call: HookCall): void {
  new Memory(placesOf(call.root).sessions, call).begin();
}
