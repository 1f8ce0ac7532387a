import * as vscode from 'vscode';
import { userCommand } from '../commands';
import { OnFirstUse } from '../onFirstUse';
import type { Services } from '../services';
import { Buttons } from './buttons';

function createParticipant(services: Services, respond: vscode.ChatRequestHandler): vscode.Disposable[] {
  try {
    const participant = vscode.chat.createChatParticipant('decisionPanel.chat', respond);
    participant.iconPath = vscode.Uri.joinPath(services.context.extensionUri, 'media/icon.png');
    return [participant];
  } catch (error) {
    // Forks lack or stub this API.
    services.log.info('@decisions is not available in this editor:', error);
    return [];
  }
}

export function registerChat(services: Services): vscode.Disposable[] {
  const buttons = new Buttons(services);
  const participant = new OnFirstUse(async () => new (await import('../later')).Participant(services));
  return [
    buttons,
    participant,
    userCommand(services, 'collectSelection', async () => (await participant.get()).collector.collectSelection()),
    ...createParticipant(services, async (request, context, stream, token) =>
      (await participant.get()).respond(context, { services, buttons, request, stream, token }),
    ),
  ];
}
