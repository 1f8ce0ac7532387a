import type { JsonObject } from '../../util/json';
import {
  BLOCK_EDITS,
  HOLD_SECONDS,
  MARGIN_SECONDS,
  QUICK_HOOK_SECONDS,
  SHARED_SKILLS,
  WAKE,
  type Host,
  type Launch,
} from './host';

/** Names the folder from which the server looks for the project. Cursor may start a server anywhere. */
export const FOLDER_VARIABLE = 'DECISION_PANEL_FOLDER';

function serverEntry(launch: Launch): JsonObject {
  return { type: 'stdio', ...launch.direct('mcp'), env: { [FOLDER_VARIABLE]: '${workspaceFolder}' } };
}

function hookEntries(launch: Launch, blockEdits: boolean): Record<string, JsonObject[]> {
  // Cursor goes on after a hook that fails, but not after one that succeeds and prints nothing.
  const handler = (...flags: string[]): JsonObject => ({
    command: launch.line('hook', 'cursor', ...flags),
    timeout: QUICK_HOOK_SECONDS,
  });
  return {
    sessionStart: [handler()],
    preToolUse: blockEdits ? [{ matcher: 'Write|Delete', ...handler(BLOCK_EDITS) }] : [],
    postToolUse: [{ matcher: 'MCP:.*|Read|Write|Shell', ...handler() }],
    preCompact: [handler()],
    // By default it follows up only five times in a conversation.
    stop: [
      { ...handler('--wait', String(HOLD_SECONDS), WAKE), timeout: HOLD_SECONDS + MARGIN_SECONDS, loop_limit: null },
    ],
  };
}

export const cursor: Host = {
  id: 'cursor',
  name: 'Cursor',
  signs: { programs: ['cursor', 'cursor-agent'], project: ['.cursor', '.cursorrules'], home: ['.cursor'] },
  firstRun: {
    project: 'Turn on the "decisions" server in its MCP settings.',
    user: 'Restart it, and check that the "decisions" server is on in its MCP settings.',
  },
  skills: SHARED_SKILLS,
  questionTools: [],
  readsOpenedFolder: true,
  user: {
    files: (home) => ({
      mcp: `${home}/.cursor/mcp.json`,
      hooks: `${home}/.cursor/hooks.json`,
      skills: `${home}/${SHARED_SKILLS}`,
    }),
  },
  mcp: { file: '.cursor/mcp.json', entry: serverEntry },
  hooks: { file: '.cursor/hooks.json', preamble: { version: 1 }, entries: hookEntries },
  replies: {
    news: (text) => ({ additional_context: text }),
    refusal: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
    noObjection: { permission: 'allow' },
  },
};
