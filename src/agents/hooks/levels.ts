// Hooks can be set up for a project, for all projects, or both, and Cursor and Copilot CLI also run Claude Code's.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { LOCAL } from '../../store/layout';
import { mayHaveSharedStore } from '../../store/projectRoot';
import { unlessItFails } from '../../util/fs';
import { parseJson } from '../../util/json';
import { claude } from '../hosts/claude';
import { isFirstFor } from './firstHook';
import type { HookCall, Job } from './job';

/** These write nothing in a project where the product has not been used. */
const READING_JOBS: Job[] = ['news', 'guard'];

/** Packets alone may have come with a clone, or from another tool. */
function isUsed(root: string): boolean {
  return existsSync(join(root, '.paqad', 'decisions', LOCAL)) || mayHaveSharedStore(root);
}

function claudeProjectFiles(root: string): string[] {
  const folder = process.env.CLAUDE_PROJECT_DIR ?? root;
  return [claude.hooks.file, claude.hooks.personalFile ?? []].flat().map((file) => join(folder, file));
}

function hasClaudeHook(files: string[], event: string): boolean {
  return files.some((file) =>
    unlessItFails(() => {
      const { hooks } = parseJson(readFileSync(file, 'utf8')) as { hooks: Record<string, unknown> };
      return /decision-panel\S* hook claude\b/.test(JSON.stringify(hooks[event]));
    }),
  );
}

/** The first release held Claude Code's dialog back. Its entry gives way to one that asks beside the dialog. */
function isOutdatedHold(job: Job, { host, root }: HookCall): boolean {
  if (job !== 'hold' || host.id !== claude.id) return false;
  const own = claude.user.files(homedir(), process.env.CLAUDE_CONFIG_DIR || undefined).hooks;
  return hasClaudeHook([own, ...claudeProjectFiles(root)], 'PermissionRequest');
}

/** Claude Code runs an entry once that is in both of a project's files, unless a teammate has updated only one. */
function isInTwoWordings(job: Job, { host, root, event }: HookCall): boolean {
  if (host.id !== claude.id || job === 'wake') return false;
  const having = (name: unknown): number =>
    claudeProjectFiles(root).filter((file) => hasClaudeHook([file], String(name))).length;
  return having('PermissionRequest') === 1 && having(event.hook_event_name) === 2;
}

function mayActHere(job: Job, { root, userLevel }: HookCall): boolean {
  if (!userLevel || READING_JOBS.includes(job) || isUsed(root)) return true;
  // The project's own entry has given way to this one.
  return job === 'join' && hasClaudeHook(claudeProjectFiles(root), 'PreToolUse');
}

/** Whether it falls to this hook to do the job. */
export function isOwnJob(job: Job, call: HookCall): boolean {
  // Another host would wait for this hook, and not run it in the background.
  if (job === 'wake' && call.borrowed) return false;
  if (!mayActHere(job, call) || isOutdatedHold(job, call)) return false;
  // Copilot CLI runs Claude Code's entry once for each file that has it.
  const hasTwin = (call.borrowed && 'timestamp' in call.event) || isInTwoWordings(job, call);
  return isFirstFor(job, call, hasTwin);
}
