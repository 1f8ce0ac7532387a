// What each host needs to start in a terminal with no questions of its own.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { snapshot } from '../support/agents';
import type { Project } from '../support/project';
import type { HostId } from './hosts';

interface Interactive {
  /** Runs after the host's headless recipe, and returns the arguments to use instead of its. */
  prepare(home: Project, root: string): string[];
  /** On screen once it takes a prompt. */
  ready: RegExp;
  /** How often our server has started so far, for a host that would send an earlier prompt without its tools. */
  serversStarted?(home: Project): number;
}

export const INTERACTIVE: Record<HostId, Interactive> = {
  claude: {
    prepare(home, root) {
      home.write('.claude.json', {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ['dummy'] },
        projects: { [root]: { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['decisions'] } },
      });
      return ['--allowedTools', 'mcp__decisions,Write'];
    },
    ready: /❯/,
    serversStarted(home) {
      const logs = join(home.root, '.cache/claude-cli-nodejs');
      return Object.entries(existsSync(logs) ? snapshot(logs) : {}).filter(
        ([path, text]) => path.includes('mcp-logs-decisions') && text?.includes('Connection established'),
      ).length;
    },
  },
  codex: { prepare: () => ['--dangerously-bypass-hook-trust'], ready: /Ask Codex to do anything[^]*default ·/ },
  gemini: { prepare: () => ['-m', 'gemini-2.5-flash'], ready: /Type your message/ },
  copilot: { prepare: () => [], ready: /❯[^]*gpt-4\.1/ },
};
