// The hook's first check for telling and waking an agent. It runs at every prompt and turn, so it loads little.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sharedRootsAround } from '../../store/projectRoot';
import type { HookCall, WakeJob } from '../hooks/job';

const LOCAL = '.paqad/decisions/.local';
/** The tools that ask, close a question or give answers, as any host spells them. */
const OWN_TOOL =
  /(?:^MCP:|decisions[_:-]+)((?:collect|wait_for|list_open)_decisions|(?:create|ask|reply_to|resolve|withdraw)_decision|(?:next|complete)_task)$/;

export function ownToolOf({ event }: HookCall): string | undefined {
  return OWN_TOOL.exec(String(event.tool_name))?.[1];
}

/** The name of the session's file. */
export function sessionFileOf({ host, event }: HookCall): string | undefined {
  const id = event.session_id ?? event.conversation_id;
  return typeof id === 'string' && /^[\w-]{1,100}$/.test(id) ? `${host.id}-${id}.json` : undefined;
}

export function wakeJobOf(call: HookCall): WakeJob | undefined {
  const { root, event, wake } = call;
  const file = sessionFileOf(call);
  const name = String(event.hook_event_name);
  if (file === undefined) return undefined;
  if (/^(PostToolUse|AfterTool)$/i.test(name)) return ownToolOf(call) === undefined ? undefined : 'note';
  const isPrompt = name === 'UserPromptSubmit' || name === 'BeforeAgent';
  const job = wake ? 'wake' : isPrompt ? 'tell' : name === 'SessionEnd' ? 'leave' : undefined;
  if (!job) return undefined;
  const hasAsked = [root, ...sharedRootsAround(root)].some((place) => existsSync(join(place, LOCAL, 'sessions', file)));
  return hasAsked || existsSync(join(root, LOCAL, 'hooks.json')) ? job : undefined;
}
