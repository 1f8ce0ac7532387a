import type { JsonObject } from '../../util/json';
import { claude, QUESTION_TOOL } from './claude';
import {
  BLOCK_EDITS,
  HOLD_SECONDS,
  MARGIN_SECONDS,
  QUICK_HOOK_SECONDS,
  SHARED_SKILLS,
  type Host,
  type Launch,
} from './host';

function hookEntries(launch: Launch, blockEdits: boolean): Record<string, JsonObject[]> {
  const handler = (...flags: string[]): JsonObject => ({
    type: 'command',
    [launch.windows ? 'powershell' : 'bash']: launch.harmlessLine('hook', 'copilot', ...flags),
    timeoutSec: QUICK_HOOK_SECONDS,
  });
  const holding = { ...handler('--wait', String(HOLD_SECONDS)), timeoutSec: HOLD_SECONDS + MARGIN_SECONDS };
  // Under these spellings of the events, it sends the same fields as the other hosts.
  return {
    SessionStart: [handler()],
    UserPromptSubmit: [handler()],
    PreToolUse: [{ matcher: QUESTION_TOOL, ...holding }, ...(blockEdits ? [handler(BLOCK_EDITS)] : [])],
    PostToolUse: [{ matcher: `^(${QUESTION_TOOL}|decisions-.*|Read|Edit|Write|Bash)$`, ...handler() }],
    PreCompact: [handler()],
  };
}

export const copilot: Host = {
  id: 'copilot',
  name: 'Copilot CLI',
  signs: { programs: ['copilot'], project: [], home: ['.copilot'] },
  firstRun: { project: 'Restart it, and trust the folder when it asks.', user: 'Restart it.' },
  skills: SHARED_SKILLS,
  questionTools: [QUESTION_TOOL],
  user: {
    variable: 'COPILOT_HOME',
    files: (home, moved) => ({
      mcp: `${moved ?? `${home}/.copilot`}/mcp-config.json`,
      hooks: `${moved ?? `${home}/.copilot`}/hooks/decision-panel.json`,
      skills: moved === undefined ? `${home}/${SHARED_SKILLS}` : `${moved}/skills`,
    }),
  },
  mcp: { ...claude.mcp, refuses: ['comments', 'byte-order mark'] },
  hooks: { file: '.github/hooks/decision-panel.json', preamble: { version: 1 }, entries: hookEntries },
  replies: {
    news: (additionalContext) => ({ additionalContext }),
    refusal: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
  },
};
