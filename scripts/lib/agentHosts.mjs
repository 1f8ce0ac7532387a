// Installs the real agent hosts that `npm run test:agents` drives.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './editors.mjs';
import { run } from './project.mjs';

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
  const prefix = join(CACHE, 'agents', `${id}-${version}`);
  const done = join(prefix, '.complete');
  if (!existsSync(done)) {
    mkdirSync(prefix, { recursive: true });
    run('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', `${name}@${version}`]);
    writeFileSync(done, '');
  }
  const program = join(prefix, 'node_modules', name, file);
  return file.endsWith('.js') ? [process.execPath, program] : [program];
}
