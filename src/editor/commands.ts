import * as vscode from 'vscode';
import { DecisionError } from '../core/errors';
import type { Caller } from '../operations/operation';
import { CodedError, messageOf } from '../util/errors';
import { oneLine } from '../util/text';
import type { Project } from './projects';
import type { Services } from './services';

/** A hidden command can still be called, so each one that writes checks this itself. */
export function requireTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw new DecisionError(
      'needs_human',
      'This workspace is not trusted, so its decisions can only be browsed. Trust the workspace to ask or answer.',
    );
}

/** The user, acting through the editor's own controls. Never use it for the arguments of a command, which any extension can call. */
export function personAt({ store }: Project): Caller {
  requireTrust();
  return { store, via: 'panel' };
}

/** Text for a notification, a tree or a picker, where `[label](command:…)` would be a link and `$(name)` an icon. */
export function plainLabel(text: string, maxLength: number = 200): string {
  return oneLine(text, maxLength).replace(/([\]$])\(/g, '$1\u200b(');
}

export function reportFailure(log: vscode.LogOutputChannel, doing: string, error: unknown): void {
  log.error(`${doing}:`, error instanceof CodedError ? oneLine(error.message) : error);
  void vscode.window.showErrorMessage(plainLabel(messageOf(error), 600));
}

/** Registers `decisionPanel.<name>` for people: a failure is logged and shown, not thrown. */
export function userCommand<Args extends unknown[]>(
  { log }: Pick<Services, 'log'>,
  name: string,
  run: (...args: Args) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(`decisionPanel.${name}`, async (...args: Args) => {
    try {
      return await run(...args);
    } catch (error) {
      return reportFailure(log, name, error);
    }
  });
}

export function setting<T>(name: string, fallback: T): T {
  return vscode.workspace.getConfiguration('decisionPanel').get(name, fallback);
}
