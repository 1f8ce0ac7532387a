import type { JsonObject } from '../../util/json';
import {
  addedContext,
  BLOCK_EDITS,
  commandHook,
  HOLD_SECONDS,
  LONG_WAIT_SECONDS,
  MARGIN_SECONDS,
  QUICK_HOOK_SECONDS,
  SHARED_SKILLS,
  type Host,
  type Launch,
} from './host';

const QUESTION_TOOL = 'ask_user';
const FILE_TOOLS = 'read_file|read_many_files|write_file|replace|run_shell_command';
const SETTINGS = '.gemini/settings.json';

function serverEntry(launch: Launch): JsonObject {
  return {
    ...launch.direct('mcp', '--wait', String(LONG_WAIT_SECONDS)),
    timeout: (LONG_WAIT_SECONDS + MARGIN_SECONDS) * 1000,
  };
}

function hookEntries(launch: Launch, blockEdits: boolean): Record<string, JsonObject[]> {
  const handler = (name: string, ...flags: string[]): JsonObject => ({
    name,
    command: launch.harmlessLine('hook', 'gemini', ...flags),
    timeout: QUICK_HOOK_SECONDS * 1000,
  });
  const holding = {
    ...handler('decision-ask', '--wait', String(HOLD_SECONDS)),
    timeout: (HOLD_SECONDS + MARGIN_SECONDS) * 1000,
  };
  return {
    SessionStart: [commandHook(undefined, handler('decision-news'))],
    BeforeAgent: [commandHook(undefined, handler('decision-news'))],
    BeforeTool: [
      commandHook(`^${QUESTION_TOOL}$`, holding),
      ...(blockEdits ? [commandHook('^(write_file|replace)$', handler('decision-guard', BLOCK_EDITS))] : []),
    ],
    AfterTool: [commandHook(`^(${QUESTION_TOOL}|mcp_decisions_.*|${FILE_TOOLS})$`, handler('decision-record'))],
    PreCompress: [commandHook('manual', handler('decision-forget'))],
  };
}

export const gemini: Host = {
  id: 'gemini',
  name: 'Gemini CLI',
  signs: { programs: ['gemini'], project: ['.gemini', 'GEMINI.md'], home: ['.gemini'] },
  firstRun: {
    project: "Restart it in the project's top folder, and trust the folder when it asks.",
    user: 'Restart it.',
  },
  skills: SHARED_SKILLS,
  questionTools: [QUESTION_TOOL],
  user: {
    variable: 'GEMINI_CLI_HOME',
    files: (home, top = home) => ({
      mcp: `${top}/${SETTINGS}`,
      hooks: `${top}/${SETTINGS}`,
      skills: `${top}/${SHARED_SKILLS}`,
    }),
  },
  permission: { field: 'trust', value: true },
  mcp: { file: SETTINGS, entry: serverEntry },
  hooks: { file: SETTINGS, entries: hookEntries },
  replies: { news: addedContext, refusal: (reason) => ({ decision: 'deny', reason }) },
};
