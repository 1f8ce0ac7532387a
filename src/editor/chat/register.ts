import * as vscode from 'vscode';
import { CodedError, messageOf } from '../../util/errors';
import { userCommand } from '../commands';
import type { Services } from '../services';
import { Buttons } from './buttons';
import { Clarifier } from './clarify';
import { Collector } from './collect';
import { discuss } from './discuss';
import { listPending } from './pending';
import { exchangesBefore, latestThread, type Thread } from './threads';
import { literal, type Turn } from './turn';
import { explainWhy } from './why';

const HELP = `Start with one of these:

- \`/clarify\` and a request: choose at its one fork before work starts
- \`/collect\` and pasted questions: answer them one by one in the panel
- \`/discuss\`: talk through the topic in the panel
- \`/pending\`: list what is open
- \`/why\` and a few words: search earlier decisions`;

type Commands = Record<string, (turn: Turn, thread?: Thread) => Promise<Thread | void> | void>;

async function respond(
  commands: Commands,
  { history }: vscode.ChatContext,
  call: Omit<Turn, 'earlier'>,
): Promise<vscode.ChatResult> {
  try {
    const turn = { ...call, earlier: exchangesBefore(call.request, history) };
    const thread = latestThread(turn.earlier);
    const command = commands[turn.request.command ?? thread?.command ?? ''];
    if (command) return { metadata: { thread: await command(turn, thread) } };
    turn.stream.markdown(HELP);
    return {};
  } catch (error) {
    if (call.token.isCancellationRequested) return {};
    const known = error instanceof CodedError;
    call.services.log.warn('@decisions:', known ? error.message : error);
    return { errorDetails: { message: literal(`${known ? '' : 'The request failed: '}${messageOf(error)}`, 600) } };
  }
}

function createParticipant(services: Services, buttons: Buttons, commands: Commands): vscode.Disposable[] {
  try {
    const participant = vscode.chat.createChatParticipant('decisionPanel.chat', (request, context, stream, token) =>
      respond(commands, context, { services, buttons, request, stream, token }),
    );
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
  const clarifier = new Clarifier(services);
  const collector = new Collector(services);
  return [
    buttons,
    clarifier,
    collector,
    userCommand(services, 'collectSelection', () => collector.collectSelection()),
    ...createParticipant(services, buttons, {
      clarify: (turn, thread) => clarifier.respond(turn, thread),
      collect: (turn) => collector.respond(turn),
      discuss,
      pending: listPending,
      why: explainWhy,
    }),
  ];
}
