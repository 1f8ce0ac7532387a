import type { JsonObject } from '../../util/json';
import {
  addedContext,
  BACKGROUND_SECONDS,
  BLOCK_EDITS,
  commandHook,
  HOLD_SECONDS,
  LONG_WAIT_SECONDS,
  MARGIN_SECONDS,
  QUICK_HOOK_SECONDS,
  SHARED_SKILLS,
  toolDenial,
  WAKE,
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

export const ASYNC_TOOL = 'request_user_input_async';
/** Starts the prompt that answers that tool. */
export const REPLY_TAG = '<send_user_message_question_reply>';
const QUESTION_TOOLS = ['request_user_input', ASYNC_TOOL];

function hookEntries(launch: Launch, blockEdits: boolean): Record<string, JsonObject[]> {
  const handler = (...flags: string[]): JsonObject => ({
    command: launch.lineForAnyShell('hook', 'codex', ...flags),
    timeout: QUICK_HOOK_SECONDS,
  });
  const holding = { ...handler('--wait', String(HOLD_SECONDS)), timeout: HOLD_SECONDS + MARGIN_SECONDS };
  const wake = {
    ...handler('--wait', String(BACKGROUND_SECONDS), WAKE),
    timeout: BACKGROUND_SECONDS + MARGIN_SECONDS,
    async: true,
  };
  return {
    SessionStart: [commandHook(undefined, handler())],
    UserPromptSubmit: [commandHook(undefined, handler())],
    PreToolUse: [
      commandHook(QUESTION_TOOLS.join('|'), { ...holding, statusMessage: 'Asking in the Decision Panel' }),
      ...(blockEdits ? [commandHook('apply_patch', handler(BLOCK_EDITS))] : []),
    ],
    PostToolUse: [commandHook(`^(${QUESTION_TOOLS.join('|')}|mcp__decisions__.*|apply_patch|Bash)$`, handler())],
    Stop: [commandHook(undefined, wake)],
  };
}

export const codex: Host = {
  id: 'codex',
  name: 'Codex',
  signs: { programs: ['codex'], project: ['.codex'], home: ['.codex'] },
  firstRun: {
    project: 'Restart it, trust this project, and trust the new hooks in /hooks.',
    user: 'Restart it, and trust the new hooks in /hooks.',
  },
  skills: SHARED_SKILLS,
  questionTools: QUESTION_TOOLS,
  user: {
    variable: 'CODEX_HOME',
    files: (home, folder = `${home}/.codex`) => ({
      mcp: `${folder}/config.toml`,
      hooks: `${folder}/hooks.json`,
      skills: `${home}/${SHARED_SKILLS}`,
    }),
  },
  permission: { field: 'default_tools_approval_mode', value: 'approve' },
  mcp: { file: '.codex/config.toml', entry: serverEntry },
  hooks: { file: '.codex/hooks.json', entries: hookEntries },
  replies: { news: addedContext, refusal: toolDenial },
};
