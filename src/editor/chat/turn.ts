// One request to @decisions, and what it can see of the conversation.
import * as vscode from 'vscode';
import { escapeMarkdown, oneLine } from '../../util/text';
import type { Services } from '../services';
import type { Buttons } from './buttons';

const ATTACHMENT_LENGTH = 20_000;

export interface Turn {
  services: Services;
  buttons: Buttons;
  request: vscode.ChatRequest;
  history: vscode.ChatContext['history'];
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
}

/** What a response leaves for the next turn. The chat keeps it, also over a reload. */
export interface Thread {
  command: 'clarify' | 'discuss';
  root: string;
  decisionId?: string;
  /** The model's reply as it wrote it, with its clarify block. */
  said: string;
}

/** An agent's or a user's text, as one line of Markdown that shows it literally. */
export function literal(text: string, maxLength?: number): string {
  return escapeMarkdown(oneLine(text, maxLength));
}

/** The prompt without the invisible marks that kept it from being read as markup. */
export function promptOf({ prompt }: { prompt: string }): string {
  return prompt.replaceAll('\u200b', '').trim();
}

export function threadOf(turn: vscode.ChatRequestTurn | vscode.ChatResponseTurn | undefined): Thread | undefined {
  return turn && 'result' in turn ? (turn.result.metadata?.thread as Thread | undefined) : undefined;
}

/** The thread that a message with no command goes on with. A turn that failed leaves none, and is passed over. */
export function currentThread({ request, history }: Turn): Thread | undefined {
  return request.command ? undefined : sinceLastCommand(history).map(threadOf).findLast(Boolean);
}

export function sinceLastCommand(history: Turn['history']): Turn['history'] {
  const start = history.findLastIndex((turn) => 'prompt' in turn && Boolean(turn.command));
  return start === -1 ? [] : history.slice(start);
}

async function attachmentText({ value }: vscode.ChatPromptReference): Promise<string[]> {
  const uri = value instanceof vscode.Location ? value.uri : value;
  if (!(uri instanceof vscode.Uri)) return [];
  try {
    const document = await vscode.workspace.openTextDocument(uri);
    const text = document.getText(value instanceof vscode.Location ? value.range : undefined);
    return [`Attached, ${vscode.workspace.asRelativePath(uri)}:\n${text.slice(0, ATTACHMENT_LENGTH)}`];
  } catch {
    // A folder or an image has no text to send.
    return [];
  }
}

/** The instructions, the attached files, the thread so far, and the user's message. */
export async function messagesFor(
  turn: Turn,
  instructions: string,
  message: string,
): Promise<vscode.LanguageModelChatMessage[]> {
  const { request, history } = turn;
  const Message = vscode.LanguageModelChatMessage;
  const attached = (await Promise.all(request.references.map(attachmentText))).flat();
  const earlier = (request.command ? [] : sinceLastCommand(history)).flatMap((past) => {
    const text = 'prompt' in past ? promptOf(past) : threadOf(past)?.said;
    if (!text) return [];
    return 'prompt' in past ? Message.User(text) : Message.Assistant(text);
  });
  return [Message.User([instructions, ...attached].join('\n\n')), ...earlier, Message.User(message)];
}
