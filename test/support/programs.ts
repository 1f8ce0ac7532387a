// Starts a program as a user's shell would.
import type { SpawnOptions } from 'node:child_process';
import { dirname } from 'node:path';
import { ON_WINDOWS } from './needs';
import { start } from './project';

/** What no PATH is without: on Windows, the folder of cmd. */
export const SYSTEM_PATH = ON_WINDOWS ? [dirname(process.env.ComSpec!)] : [];

/** On Windows it may be a batch file, which only cmd can start. */
export function startProgram(program: string, args: string[], options: SpawnOptions = {}) {
  if (!ON_WINDOWS) return start(program, args, '', options);
  return start(process.env.ComSpec!, ['/d', '/c', 'call', program, ...args], '', options);
}
