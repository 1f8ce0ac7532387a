import type { JsonObject } from '../../util/json';
import {
  BLOCK_EDITS,
  commandHook,
  LONG_WAIT_SECONDS,
  MARGIN_SECONDS,
  QUICK_HOOK_SECONDS,
  sessionContext,
  SHARED_SKILLS,
  toolDenial,
  type Host,
  type Launch,
} from './host';

function serverEntry(launch: Launch): JsonObject {
  return {
    ...launch.direct('mcp', '--wait', String(LONG_WAIT_SECONDS)),
    tool_timeout_sec: LONG_WAIT_SECONDS + MARGIN_SECONDS,
    // Otherwise models reach the tools only through a script runner that gives up after 30 seconds.
    omit_tools_from: ['code_mode', 'deferred'],
  };
}

function hookEntries(launch: Launch, blockEdits: boolean): Record<string, JsonObject[]> {
  const handler = (...flags: string[]): JsonObject => ({
    command: launch.lineForAnyShell('hook', 'codex', ...flags),
    timeout: QUICK_HOOK_SECONDS,
  });
  return {
    SessionStart: [commandHook(undefined, handler())],
    PreToolUse: blockEdits ? [commandHook('apply_patch', handler(BLOCK_EDITS))] : [],
  };
}

export const codex: Host = {
  id: 'codex',
  name: 'Codex',
  signs: { programs: ['codex'], project: ['.codex'], home: ['.codex'] },
  firstRun: 'Restart it, trust this project, and trust the new hooks in /hooks.',
  skills: SHARED_SKILLS,
  mcp: { file: '.codex/config.toml', entry: serverEntry },
  hooks: { file: '.codex/hooks.json', entries: hookEntries },
  replies: { news: sessionContext, refusal: toolDenial },
};
