// The user's language model, where the editor has one.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { invalid } from '../../util/errors';

/** A fork's stub of the API may never answer. */
const MODEL_PATIENCE_MS = 3000;

export async function availableModel(): Promise<vscode.LanguageModelChat | undefined> {
  try {
    const models = await Promise.race([vscode.lm.selectChatModels(), sleep(MODEL_PATIENCE_MS, [], { ref: false })]);
    return models.find(({ id }) => id === 'auto') ?? models[0];
  } catch {
    return undefined;
  }
}

export async function* replyOf(
  model: vscode.LanguageModelChat | undefined,
  messages: vscode.LanguageModelChatMessage[],
  token: vscode.CancellationToken,
): AsyncIterable<string> {
  if (!model)
    throw invalid('This needs a language model, and none is available. The Decision Panel works without one.');
  const justification = 'Decision Panel uses it to read the questions in your text.';
  yield* (await model.sendRequest(messages, { justification }, token)).text;
}
