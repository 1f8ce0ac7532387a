import { statSync } from 'node:fs';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { namedSession } from '../operations/asker';
import type { Caller } from '../operations/operation';
import { findProjectRoot } from '../store/projectRoot';
import { Store } from '../store/store';
import { invalid } from '../util/errors';
import { textOf } from '../util/lenient';

export function projectRootOf(command: Command): string {
  const { projectRoot } = command.optsWithGlobals<{ projectRoot?: string }>();
  if (projectRoot === undefined) return findProjectRoot(process.cwd());
  if (!statSync(projectRoot, { throwIfNoEntry: false })?.isDirectory())
    throw invalid(`--project-root: ${projectRoot} is not a folder.`);
  return projectRoot;
}

/** Only a terminal on stdin counts as a person. */
export function callerOf(command: Command): Caller {
  const { askedBy, session } = command.optsWithGlobals<{ askedBy?: string; session?: string }>();
  return {
    store: new Store(projectRootOf(command)),
    via: isatty(0) ? 'cli' : 'agent',
    askedBy,
    session: namedSession(textOf(session)),
  };
}
