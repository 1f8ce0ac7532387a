// How the hooks' notes name one use of a tool, and its session.
import { digestOfJson } from '../../util/digest';
import { textOf } from '../../util/lenient';
import { ownedName } from '../../util/processes';
import type { HookCall } from './job';

/** The same in the hooks before and after one use of a tool. */
export function callOf({ event }: HookCall): string {
  const id = textOf(event.tool_use_id);
  return id === undefined ? ownedName() : digestOfJson([event.session_id, id]);
}

export function sessionOf({ event }: HookCall): string {
  return digestOfJson([event.session_id]);
}
