// `decision-panel hook HOST`. Agents run it all the time, so this part only decides whether there is anything to do.
import { readdirSync, readSync, statSync, writeSync } from 'node:fs';
import { join, sep } from 'node:path';
import { LIMITS } from '../../core/limits';
import { findProjectRoot, followedRoot } from '../../store/projectRoot';
import type { JsonObject } from '../../util/json';
import { claude } from '../hosts/claude';
import { codex, REPLY_TAG } from '../hosts/codex';
import { copilot } from '../hosts/copilot';
import { cursor } from '../hosts/cursor';
import type { Host } from '../hosts/host';
import { beginSession, recall } from '../recall/recall';
import { mayHaveDecisions } from '../recall/tables';
import { EDIT_TOOL, touchesFiles } from '../recall/touched';
import { wakeJobOf } from '../wake/firstCheck';
import type { HookCall, Job } from './job';

export interface HookOptions {
  projectRoot?: string;
  blockEdits?: boolean;
  waitSeconds?: number;
  wake?: boolean;
  userLevel?: boolean;
}

/** Inside the ten minutes that Claude Code gives a hook with no timeout of its own. */
export const DEFAULT_WAIT_SECONDS = 540;

/** Repeats a call on a pipe that is not ready. Node's streams would do so too, but take longer to load than the rest. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

function readEvent(): JsonObject {
  const buffer = Buffer.allocUnsafe(LIMITS.requestBytes + 1);
  let size = 0;
  // Past the limit it reads on and keeps nothing, because a host may take a closed pipe for a failure.
  for (let count = -1; count !== 0; size += count) {
    const offset = size < buffer.length ? size : 0;
    count = whenReady(() => readSync(0, buffer, offset, buffer.length - offset, null));
  }
  if (size > LIMITS.requestBytes) throw new Error('The input is larger than the limit of 4 MiB.');
  // On Windows, a byte-order mark can come first, whole or garbled as "n++".
  const text = buffer.toString('utf8', 0, size).trim();
  return { ...(JSON.parse(text.slice(Math.max(text.indexOf('{'), 0)) || '{}') as JsonObject) };
}

/** Prints ASCII only, which survives any code page of a shell in between. */
function writeReply(descriptor: number, value: unknown): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const bytes = Buffer.from(`${JSON.stringify(value).replace(/[^ -~]/g, escape)}\n`);
  for (let sent = 0; sent < bytes.length;) sent += whenReady(() => writeSync(descriptor, bytes, sent));
}

function rootOf({ cwd, workspace_roots: roots }: JsonObject): string {
  const named = [cwd, Array.isArray(roots) && (roots[0] as unknown)].find(
    (path): path is string => typeof path === 'string' && path !== '',
  );
  // Cursor writes a Windows path as /c:/folder.
  const folder = named?.replace(/^\/(?=[a-z]:)/i, '') ?? process.cwd();
  // Like its MCP server, it follows the agent into a worktree, and not into a nested repository.
  const began = process.env.CLAUDE_PROJECT_DIR;
  return began && folder.startsWith(began + sep)
    ? followedRoot(findProjectRoot(began), folder)
    : findProjectRoot(folder);
}

function holdsPackets(path: string): boolean {
  return (
    statSync(path, { throwIfNoEntry: false })?.isDirectory() === true &&
    readdirSync(path).some((name) => /\.json$/i.test(name))
  );
}

function mayHaveNews(root: string, decisions: string): boolean {
  return mayHaveDecisions(root) || ['pending', 'parked'].some((folder) => holdsPackets(join(decisions, folder)));
}

function isBeforeTool({ hook_event_name: name }: JsonObject): boolean {
  return typeof name === 'string' && /^(PreToolUse|BeforeTool)$/i.test(name);
}

function isStart({ hook_event_name: name }: JsonObject): boolean {
  return name === 'SessionStart' || name === 'sessionStart';
}

/** Gemini CLI sends its event at every turn, before it knows whether it will compress. */
function isCompaction({ hook_event_name: name, trigger }: JsonObject): boolean {
  return /^PreCompact$/i.test(String(name)) || (name === 'PreCompress' && trigger === 'manual');
}

/** Before a tool, Gemini CLI and Cursor take no text for the model. */
function isAboutFiles({ host, event, blockEdits, wake }: HookCall): boolean {
  const name = String(event.hook_event_name);
  const takesText =
    /^(PostToolUse|AfterTool)$/i.test(name) || (name === 'PreToolUse' && host !== cursor && !blockEdits);
  return takesText && !wake && touchesFiles(event.tool_name);
}

function dialogJobOf({ host, event }: HookCall): Job | undefined {
  const { hook_event_name: name, tool_name: tool, tool_input: input, prompt } = event;
  if (host === codex && String(prompt).startsWith(REPLY_TAG)) return 'record';
  // Copilot CLI runs Claude Code's hooks, and gives its own question tool the same name, with other fields.
  if (!host.questionTools.includes(String(tool)) || (host === claude && !('questions' in Object(input))))
    return undefined;
  if (name === 'PermissionRequest') return host === claude ? 'join' : undefined;
  return isBeforeTool(event) ? 'hold' : name === 'PostToolUse' || name === 'AfterTool' ? 'record' : undefined;
}

function jobOf(call: HookCall): Job | undefined {
  const { host, root, event, blockEdits, wake } = call;
  const { hook_event_name: name, tool_name: tool, last_assistant_message: message } = event;
  const decisions = join(root, '.paqad', 'decisions');
  const job = dialogJobOf(call) ?? wakeJobOf(call);
  if (job || wake) return job;
  if (host.parsesBlocks && name === 'Stop')
    return typeof message === 'string' && message.includes('<<<CLARIFY>>>') ? 'clarify' : undefined;
  if (isStart(event)) return mayHaveNews(root, decisions) ? 'news' : undefined;
  const edits = isBeforeTool(event) && typeof tool === 'string' && EDIT_TOOL.test(tool);
  return blockEdits && edits && holdsPackets(join(decisions, 'pending')) ? 'guard' : undefined;
}

/** Cursor and Copilot CLI also run Claude Code's hooks. A variable alone could be inherited from an agent's shell. */
function senderOf(event: JsonObject, named: Host): Host {
  if ('cursor_version' in event) return cursor;
  return named === claude && process.env.COPILOT_CLI && 'timestamp' in event ? copilot : named;
}

/** Never throws, and sets an exit code only to wake Claude Code: a hook that fails must not stop the agent. */
export async function runHook(named: Host, options: HookOptions): Promise<void> {
  const {
    projectRoot,
    blockEdits = false,
    wake = false,
    userLevel = false,
    waitSeconds = DEFAULT_WAIT_SECONDS,
  } = options;
  let reply = blockEdits ? named.replies.noObjection : undefined;
  try {
    const event = readEvent();
    const host = senderOf(event, named);
    const borrowed = host !== named;
    reply = isBeforeTool(event) ? host.replies.noObjection : undefined;
    const call = {
      host,
      event,
      waitSeconds,
      blockEdits,
      wake,
      userLevel,
      borrowed,
      root: projectRoot ?? rootOf(event),
    };
    const job = jobOf(call);
    // Of two entries, only the one that brings the news may begin the session, or it would be told twice.
    if (isCompaction(event) || (isStart(event) && job !== 'news')) beginSession(call);
    if (job) reply = (await (await import('./hookJobs.entry')).runJob(job, call)) ?? reply;
    else if (isAboutFiles(call)) reply = (await recall(call)) ?? reply;
  } catch (error) {
    writeReply(2, `decision-panel: the hook did nothing. ${String(error)}`);
  }
  try {
    if (reply) writeReply(1, reply);
  } catch {
    // The agent has gone.
  }
}
