// Open changes, from the panel.
import * as vscode from 'vscode';
import type { Inbox } from '../../inbox/inbox';
import type { InboxList } from '../../inbox/list';
import { showChanges } from '../tasks/openChanges';

/** The diff view has no option to leave the focus, and a key that was meant for the form would edit a file. */
async function keepingFocus(open: () => Promise<void>): Promise<void> {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const input = activeTabGroup.activeTab?.input;
  const fromTab = input instanceof vscode.TabInputWebview && input.viewType.endsWith('decisionPanel.decideTab');
  // From the page in an editor tab, the changes open beside it rather than over it.
  if (fromTab)
    await vscode.commands.executeCommand(`workbench.action.${all.length > 1 ? 'focusNextGroup' : 'newGroupRight'}`);
  await open();
  await vscode.commands.executeCommand(fromTab ? 'decisionPanel.openInTab' : 'decisionPanel.decide.focus');
}

/** Git can be slow, so the inbox does not wait for it, and is told afterwards. */
export async function openChangesOf(inbox: Inbox, { project, topics }: InboxList): Promise<void> {
  const packet = topics[0]?.packet;
  try {
    const text = packet && (await showChanges(project, packet, keepingFocus));
    if (text) await inbox.perform(() => Promise.resolve({ tone: 'info', text }));
  } catch (error) {
    await inbox.perform(() => {
      throw error;
    });
  }
}
