// Any extension can call a command with any arguments. So a chat button carries only a random handle,
// and what it does stays here.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { invalid } from '../../util/errors';
import { plainLabel, userCommand } from '../commands';
import type { Services } from '../services';

const COMMAND = 'pressChatButton';
const KEPT = 2000;

/** Resolves to true when the button has done its one job, which spends its handle. */
export type Press = () => Promise<boolean | void>;

export class Buttons implements vscode.Disposable {
  private readonly presses: Map<unknown, Press> = new Map();
  private readonly command: vscode.Disposable;

  constructor(services: Services) {
    this.command = userCommand(services, COMMAND, (handle: unknown) => this.press(handle));
  }

  create(title: string, press: Press): vscode.Command {
    const handle = randomUUID();
    this.presses.set(handle, press);
    if (this.presses.size > KEPT) this.presses.delete(this.presses.keys().next().value);
    return { command: `decisionPanel.${COMMAND}`, title: plainLabel(title), arguments: [handle] };
  }

  private async press(handle: unknown): Promise<void> {
    const press = this.presses.get(handle);
    if (!press)
      throw invalid('This button was already used, or is out of date. Open questions are in the Decision Panel.');
    // A double click acts once.
    this.presses.set(handle, () => Promise.resolve());
    let spent = false;
    try {
      spent = (await press()) === true;
    } finally {
      if (spent) this.presses.delete(handle);
      else this.presses.set(handle, press);
    }
  }

  dispose(): void {
    this.command.dispose();
  }
}
