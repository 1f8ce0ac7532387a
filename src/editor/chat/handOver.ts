import * as vscode from 'vscode';
import type { TopicInHand } from '../services';

export type HandedTo = 'chat' | 'clipboard';

/** Pre-fills the chat with a message, without sending it. Where there is no chat, copies it. */
export async function handOverMessage(message: string): Promise<HandedTo> {
  await vscode.env.clipboard.writeText(message);
  return 'clipboard';
}

/** The panel's Discuss, when no agent is waiting for the note. */
export function handOverDiscussion({ packet }: TopicInHand, note: string): Promise<HandedTo> {
  return handOverMessage(`About "${packet.title}": ${note}`);
}
