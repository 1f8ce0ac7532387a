// `--block-edits`: refuses an agent's edits to the project while a decision is pending.
import { basename, dirname, join, resolve } from 'node:path';
import { withdrawAbandoned } from '../../operations/lists/abandoned';
import { desertedLists } from '../../operations/lists/hookCalls';
import type { Caller } from '../../operations/operation';
import { listIdOf } from '../../store/lists';
import { scanOpen } from '../../store/packets';
import { realPathOf, statOf } from '../../util/fs';
import type { JsonObject } from '../../util/json';
import { textOf } from '../../util/lenient';
import { contains } from '../../util/paths';
import { pathsIn } from '../recall/touched';
import type { HookCall } from './job';
import { newsSection, openLine } from './news';

/** Follows the links that lead to a file which may not exist yet. */
function realPlaceOf(path: string): string {
  return statOf(path) || dirname(path) === path ? realPathOf(path) : join(realPlaceOf(dirname(path)), basename(path));
}

/** Agents keep their plans and notes in the home folder. An edit that names no file may be anywhere. */
function staysOutside({ root, event }: HookCall): boolean {
  const paths = pathsIn(event.tool_input).map((path) => resolve(textOf(event.cwd) ?? root, path));
  const isInside = (path: string): boolean => contains(root, path) || contains(realPathOf(root), realPlaceOf(path));
  return paths.length > 0 && !paths.some(isInside);
}

export async function guardEdits(call: HookCall, caller: Caller): Promise<JsonObject | undefined> {
  if (staysOutside(call)) return undefined;
  await withdrawAbandoned(caller);
  const pending = await caller.store.read((files) => {
    const deserted = desertedLists(files);
    return scanOpen(files).packets.filter(
      (packet) => packet.folder === 'pending' && !deserted.includes(listIdOf(packet)),
    );
  });
  if (pending.length === 0) return undefined;
  const lines = [
    ...newsSection('This project allows no edits while a decision is pending:', pending, ({ id, title }) =>
      openLine({ id, question: title }),
    ),
    'Call wait_for_decisions with its id and brief: true, or ask the user in chat and pass their answer to resolve_decision.',
  ];
  return call.host.replies.refusal(lines.join('\n'));
}
