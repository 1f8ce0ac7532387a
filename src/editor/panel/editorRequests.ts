// The page's requests that only an editor can meet. The inbox carries out the rest.
import * as vscode from 'vscode';
import { copyAnswers } from '../../inbox/collected';
import type { Inbox } from '../../inbox/inbox';
import { carryOut, listNamed } from '../../inbox/requests';
import type { Sample } from '../../inbox/sample';
import { handOverText } from '../../inbox/sentences';
import { summarised } from '../../inbox/state';
import type { Notice } from '../../protocol/panel';
import type { PanelCommand, PanelRequest } from '../../protocol/panelMessages';
import { handOverMessage } from '../chat/handOver';
import { openFileLink } from '../fileLinks';
import type { Problems } from '../problems';
import { openChangesOf } from './changes';
import type { StagedWatch } from './staged';

interface Parts {
  inbox: Inbox;
  sample: Sample;
  problems: Problems;
  staged: StagedWatch;
}

/** A command may open a dialog, which the panel must not wait for. */
function startCommand(id: string, ...args: unknown[]): void {
  void vscode.commands.executeCommand(id, ...args);
}

export async function handleRequest(parts: Parts, request: PanelRequest): Promise<Notice | void> {
  const { inbox, problems } = parts;
  switch (request.type) {
    case 'openProblem':
      return problems.open(request.key);
    case 'settleConflict':
      return problems.settle(request);
    case 'openFile':
      return openFileLink((await listNamed(inbox, request.list)).project, request.link, { preserveFocus: true });
    case 'openDecision': {
      const { root } = (await listNamed(inbox, request.list)).project;
      return startCommand('decisionPanel.openDecision', { root, id: request.id });
    }
    case 'command':
      return runCommand(parts, request.command, request.list);
    default:
      return carryOut(inbox, request);
  }
}

async function runCommand(
  { inbox, sample, staged }: Parts,
  command: PanelCommand,
  listKey?: string,
): Promise<Notice | void> {
  const list = listKey === undefined ? undefined : await listNamed(inbox, listKey);
  switch (command) {
    case 'sample': {
      const key = await sample.start();
      await inbox.readAfter('wrote');
      return carryOut(inbox, { type: 'show', list: key });
    }
    case 'connectAgent':
      return startCommand('decisionPanel.connectAgent');
    case 'trust':
      return startCommand('workbench.trust.manage');
    case 'stage':
      for (const root of new Set(summarised({ ...inbox.state, inHand: list }).map(({ project }) => project.root)))
        void vscode.commands.executeCommand('decisionPanel.stageDecisions', { root }).then(() => staged.look());
      return;
    case 'showRecord': {
      const packet = list?.topics.find(({ state }) => state === 'answered')?.packet;
      return list && packet && startCommand('vscode.open', vscode.Uri.file(list.project.store.path(packet.file)));
    }
    case 'openChanges':
      return list && void openChangesOf(inbox, list);
    case 'copyAnswers':
      if (!list) return;
      await copyAnswers(list.project.store, list.record.id, (text) => vscode.env.clipboard.writeText(text));
      await inbox.readAfter('wrote');
      return { tone: 'done', text: 'The answers are on the clipboard.' };
    case 'chatHandOver':
    case 'copyHandOver':
      if (!list) return;
      if (command === 'copyHandOver') await vscode.env.clipboard.writeText(handOverText(list));
      else if ((await handOverMessage(handOverText(list))) === 'chat') return;
      return { tone: 'done', text: 'Copied. Paste it to your agent.', untilAgentComes: true };
  }
}
