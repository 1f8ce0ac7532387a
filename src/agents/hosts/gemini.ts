import type { JsonObject } from '../../util/json';
import {
  BLOCK_EDITS,
  commandHook,
  LONG_WAIT_SECONDS,
  MARGIN_SECONDS,
  QUICK_HOOK_SECONDS,
  sessionContext,
  SHARED_SKILLS,
  type Host,
  type Launch,
} from './host';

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
  return {
    SessionStart: [commandHook(undefined, handler('decision-news'))],
    BeforeTool: blockEdits ? [commandHook('^(write_file|replace)$', handler('decision-guard', BLOCK_EDITS))] : [],
  };
}

export const gemini: Host = {
  id: 'gemini',
  name: 'Gemini CLI',
  signs: { programs: ['gemini'], project: ['.gemini', 'GEMINI.md'], home: ['.gemini'] },
  firstRun: "Restart it in the project's top folder, and trust the folder when it asks.",
  skills: SHARED_SKILLS,
  mcp: { file: SETTINGS, entry: serverEntry },
  hooks: { file: SETTINGS, entries: hookEntries },
  replies: { news: sessionContext, refusal: (reason) => ({ decision: 'deny', reason }) },
};
