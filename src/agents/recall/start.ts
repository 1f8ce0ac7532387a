// The rules that a session gets at its start. Claude Code and Codex also start one after a compaction.
import { join } from 'node:path';
import type { Store } from '../../store/store';
import { ALWAYS } from '../../util/formerNames';
import { namesIn, unlessItFails } from '../../util/fs';
import type { HookCall } from '../hooks/job';
import { buildDecisions } from './build';
import { Memory } from './memory';
import { mayHaveDecisions, placesOf, PROJECT, readIfCurrent, statsOf, type Cached } from './tables';
import { fitting, untoldIn } from './untold';

const MOST_CHARACTERS = 3300;

function hasEditedFile(store: Store, { header }: Cached): boolean {
  const folder = store.path('resolved');
  const names = unlessItFails(() => namesIn(folder)) ?? [];
  return names.some((name) => (statsOf(join(folder, name))?.ctimeMs ?? 0) >= header.readAt);
}

/** The lines that give the rules for the whole project. */
export async function projectRules(call: HookCall, store: Store): Promise<string[]> {
  const places = placesOf(store.root);
  const memory = new Memory(places.sessions, call);
  memory.begin();
  if (!mayHaveDecisions(store.root)) return [];
  const cached = readIfCurrent(places.decisions, store.root);
  const decisions = cached && !hasEditedFile(store, cached) ? cached : await buildDecisions(places, store);
  const { untold } = untoldIn(new Map([[PROJECT, ALWAYS]]), decisions, memory.read());
  const told = fitting(untold, MOST_CHARACTERS);
  memory.add(told.flatMap(({ marks }) => marks));
  const rest = untold.length - told.length;
  return [
    ...told.map(({ text }) => `- ${text}`),
    ...(rest > 0 ? [`- ${rest} more, which you are told as you open files.`] : []),
  ];
}
