// One request to @decisions, and what it can see of the conversation.
import * as vscode from 'vscode';
import { escapeMarkdown, oneLine } from '../../util/text';
import type { Services } from '../services';
import type { Buttons } from './buttons';
import type { Exchange } from './threads';

const ATTACHMENT_LENGTH = 20_000;

export interface Turn {
  services: Services;
  buttons: Buttons;
  request: vscode.ChatRequest;
  /** The thread so far. */
  earlier: Exchange[];
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
}

/** An agent's or a user's text, as one line of Markdown that shows it literally. */
export function literal(text: string, maxLength?: number): string {
  return escapeMarkdown(oneLine(text, maxLength));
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
  const { request } = turn;
  const Message = vscode.LanguageModelChatMessage;
  const attached = (await Promise.all(request.references.map(attachmentText))).flat();
  const earlier = turn.earlier.flatMap(({ prompt, thread }) => {
    const heard = thread?.heard ?? prompt;
    return [...(heard ? [Message.User(heard)] : []), ...(thread?.said ? [Message.Assistant(thread.said)] : [])];
  });
  return [Message.User([instructions, ...attached].join('\n\n')), ...earlier, Message.User(message)];
}
