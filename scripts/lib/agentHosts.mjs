// Installs the real agent hosts that `npm run test:agents` drives.
import { join } from 'node:path';
import { fromNpm } from './installs.mjs';

const PLATFORM = `${process.platform}-${process.arch}`;

/** Each host's package, version and program. Taking the native packages directly needs no install scripts. */
export const AGENT_HOSTS = {
  claude: [`@anthropic-ai/claude-code-${PLATFORM}`, '2.1.358', 'claude'],
  codex: ['@openai/codex', '0.177.3', 'bin/codex.js'],
  gemini: ['@google/gemini-cli', '0.72.0', 'bundle/gemini.js'],
  copilot: [`@github/copilot-${PLATFORM}`, '1.0.102', 'copilot'],
};

/** The command that starts a host, which is installed on first use. */
export function agentHost(id) {
  const [name, version, file] = AGENT_HOSTS[id];
  const program = join(fromNpm(`agents/${id}-${version}`, `${name}@${version}`), name, file);
  return file.endsWith('.js') ? [process.execPath, program] : [program];
}
