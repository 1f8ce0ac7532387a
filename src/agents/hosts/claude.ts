import type { JsonObject } from '../../util/json';
import {
  BLOCK_EDITS,
  commandHook,
  MARGIN_SECONDS,
  QUICK_HOOK_SECONDS,
  sessionContext,
  toolDenial,
  type Host,
  type Launch,
} from './host';

export const QUESTION_TOOL = 'AskUserQuestion';
const PANEL_WAIT_SECONDS = 3600;

function hookEntries(launch: Launch, blockEdits: boolean): Record<string, JsonObject[]> {
  const handler = (timeout: number, ...flags: string[]): JsonObject => ({
    command: launch.harmlessLine('hook', 'claude', ...flags),
    ...(launch.windows && { shell: 'powershell' }),
    timeout,
  });
  const quick = handler(QUICK_HOOK_SECONDS);
  const waiting = handler(PANEL_WAIT_SECONDS + MARGIN_SECONDS, '--wait', String(PANEL_WAIT_SECONDS));
  const guard = commandHook('Edit|Write|MultiEdit|NotebookEdit', handler(QUICK_HOOK_SECONDS, BLOCK_EDITS));
  return {
    SessionStart: [commandHook(undefined, quick)],
    PreToolUse: [
      commandHook(QUESTION_TOOL, { ...waiting, statusMessage: 'Asking in the Decision Panel' }),
      ...(blockEdits ? [guard] : []),
    ],
    PostToolUse: [commandHook(QUESTION_TOOL, quick)],
    Stop: [commandHook(undefined, waiting)],
  };
}

export const claude: Host = {
  id: 'claude',
  name: 'Claude Code',
  signs: { programs: ['claude'], project: ['.claude', 'CLAUDE.md'], home: ['.claude', '.claude.json'] },
  firstRun: 'Restart it, and approve the "decisions" server when it asks.',
  skills: '.claude/skills',
  parsesBlocks: true,
  mcp: { file: '.mcp.json', entry: (launch) => ({ type: 'stdio', ...launch.direct('mcp') }) },
  // Started in a subfolder, it reads only the personal file. A hook that is in both runs once.
  hooks: { file: '.claude/settings.json', personalFile: '.claude/settings.local.json', entries: hookEntries },
  replies: { news: sessionContext, refusal: toolDenial },
};
