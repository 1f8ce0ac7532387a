// The executable. It loads the rest only when needed, because agents run hooks on every tool call.
import { runHook } from '../agents/hooks/hook';
import { findHost } from '../agents/hosts/all';
import { BLOCK_EDITS } from '../agents/hosts/host';

/** The forms of `hook` that setup writes. Any other is left to the full parser. */
const PLAIN_HOOK = new RegExp(`^hook (\\w+)(?: --wait (\\d+))?( ${BLOCK_EDITS})?$`);

async function main(): Promise<void> {
  const [, name, wait, blockEdits] = PLAIN_HOOK.exec(process.argv.slice(2).join(' ')) ?? [];
  const host = findHost(name);
  if (host) return runHook(host, { blockEdits: !!blockEdits, waitSeconds: wait ? Number(wait) : undefined });
  const { runProgram } = await import('./program.entry');
  await runProgram(process.argv);
}

void main();
