import * as vscode from 'vscode';
import { plural } from '../../util/text';
import { MENTION } from '../chat/handOver';
import { plainLabel, setting } from '../commands';
import { openTopics, type Entry } from './queue';
import { askerOf, nameOf } from './wording';

/** Says that something waits: a badge, a status bar item and one notification. None of them takes focus. */
export class Attention implements vscode.Disposable {
  private readonly status = vscode.window.createStatusBarItem(
    'decisionPanel.status',
    vscode.StatusBarAlignment.Left,
    0,
  );
  // A webview can carry a badge only once it has been opened, so a view that never shows carries it instead.
  private readonly badgeHolder = vscode.window.createTreeView('decisionPanel.badge', {
    treeDataProvider: { getChildren: () => [], getTreeItem: (item) => item },
  });
  private known = new Set<string>();
  /** The entry of the notification that the user has not acted on. */
  private announced: Entry | undefined;
  private shown = '';

  constructor(private readonly reveal: (entry: Entry) => void) {
    this.status.name = 'Open Decisions';
    this.status.command = 'decisionPanel.open';
  }

  update(queue: Entry[], panelVisible: boolean): void {
    this.updateCount(queue);
    // The chat participant's own questions are on screen already, as buttons.
    const arrival = queue.find(({ key, record }) => !this.known.has(key) && record.askedBy !== MENTION);
    this.known = new Set(queue.map(({ key }) => key));
    if (panelVisible || !this.known.has(this.announced?.key ?? '')) this.announced = undefined;
    // A night's parked questions make one notification, but must not hide an agent that is held up now.
    const outranks =
      this.announced?.topics[0]?.packet?.folder === 'parked' && arrival?.topics[0]?.packet?.folder === 'pending';
    if (arrival && !panelVisible && (!this.announced || outranks) && setting('notifications', true))
      void this.notify(arrival);
  }

  private updateCount(queue: Entry[]): void {
    const count = queue.reduce((sum, entry) => sum + openTopics(entry).length + entry.record.offers.length, 0);
    const heldUp = queue.find(({ waiter }) => waiter !== undefined);
    const open = plural(count, 'open decision');
    const tooltip = heldUp ? `${plainLabel(askerOf(heldUp) ?? 'An agent')} is waiting: ${open}` : open;
    if (tooltip === this.shown) return;
    this.shown = tooltip;
    this.badgeHolder.badge = count > 0 ? { value: count, tooltip: open } : undefined;
    this.status.text = `$(checklist) ${plural(count, 'decision')}`;
    this.status.tooltip = tooltip;
    this.status.accessibilityInformation = { label: tooltip, role: 'button' };
    this.status.backgroundColor = heldUp && new vscode.ThemeColor('statusBarItem.warningBackground');
    if (count > 0) this.status.show();
    else this.status.hide();
  }

  private async notify(entry: Entry): Promise<void> {
    this.announced = entry;
    const count = openTopics(entry).length;
    const asks = count > 1 ? `has ${count} questions` : 'asks';
    const choice = await vscode.window.showInformationMessage(
      plainLabel(`${askerOf(entry) ?? 'An agent'} ${asks}: ${nameOf(entry)}`),
      'Answer',
      "Don't Show Again",
    );
    if (choice === 'Answer') this.reveal(entry);
    else if (choice)
      await vscode.workspace
        .getConfiguration('decisionPanel')
        .update('notifications', false, vscode.ConfigurationTarget.Global);
  }

  dispose(): void {
    this.status.dispose();
    this.badgeHolder.dispose();
  }
}
