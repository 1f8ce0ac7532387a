import type { JsonObject } from '../../util/json';
import {
  addedContext,
  BACKGROUND_SECONDS,
  BLOCK_EDITS,
  commandHook,
  HOLD_SECONDS,
  MARGIN_SECONDS,
  QUICK_HOOK_SECONDS,
  toolDenial,
  WAKE,
  type Host,
  type Launch,
  type HostFiles,
} from './host';

export const QUESTION_TOOL = 'AskUserQuestion';
const EDIT_TOOLS = 'Edit|Write|MultiEdit|NotebookEdit';

function hookEntries(launch: Launch, blockEdits: boolean): Record<string, JsonObject[]> {
  const handler = (timeout: number, ...flags: string[]): JsonObject => ({
    command: launch.harmlessLine('hook', 'claude', ...flags),
    ...(launch.windows && { shell: 'powershell' }),
    timeout,
  });
  const quick = handler(QUICK_HOOK_SECONDS);
  const waiting = (seconds: number, ...flags: string[]): JsonObject =>
    handler(seconds + MARGIN_SECONDS, '--wait', String(seconds), ...flags);
  // `exit 0` would swallow the exit code that wakes it.
  const wake = {
    ...waiting(BACKGROUND_SECONDS),
    command: launch.line('hook', 'claude', '--wait', String(BACKGROUND_SECONDS), WAKE),
    asyncRewake: true,
    // Otherwise the user is shown "Stop hook feedback", and the model is told of an error.
    rewakeSummary: 'News from the Decision Panel',
    rewakeMessage: 'While you were idle:',
  };
  const guard = commandHook(EDIT_TOOLS, handler(QUICK_HOOK_SECONDS, BLOCK_EDITS));
  return {
    SessionStart: [commandHook(undefined, quick)],
    UserPromptSubmit: [commandHook(undefined, quick)],
    PreToolUse: blockEdits ? [guard] : [],
    // This one runs while the dialog is on screen.
    PermissionRequest: [commandHook(QUESTION_TOOL, waiting(BACKGROUND_SECONDS))],
    PostToolUse: [commandHook(`^(${QUESTION_TOOL}|mcp__decisions__.*|Read|${EDIT_TOOLS}|Bash|PowerShell)$`, quick)],
    Stop: [commandHook(undefined, waiting(HOLD_SECONDS)), commandHook(undefined, wake)],
    SessionEnd: [commandHook(undefined, quick)],
  };
}

export const claude: Host = {
  id: 'claude',
  name: 'Claude Code',
  signs: { programs: ['claude'], project: ['.claude', 'CLAUDE.md'], home: ['.claude', '.claude.json'] },
  firstRun: { project: 'Restart it, and approve the "decisions" server when it asks.', user: 'Restart it.' },
  skills: '.claude/skills',
  parsesBlocks: true,
  questionTools: [QUESTION_TOOL],
  user: {
    variable: 'CLAUDE_CONFIG_DIR',
    files(home: string, moved?: string): HostFiles {
      const folder = moved ?? `${home}/.claude`;
      return { mcp: `${moved ?? home}/.claude.json`, hooks: `${folder}/settings.json`, skills: `${folder}/skills` };
    },
  },
  permission: { rule: 'mcp__decisions' },
  mcp: { file: '.mcp.json', refuses: ['comments'], entry: (launch) => ({ type: 'stdio', ...launch.direct('mcp') }) },
  // Started in a subfolder, it reads only the personal file. A hook that is in both runs once.
  hooks: { file: '.claude/settings.json', personalFile: '.claude/settings.local.json', entries: hookEntries },
  replies: { news: addedContext, refusal: toolDenial },
};
