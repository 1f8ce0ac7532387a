const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const MODEL = {
  id: 'scripted',
  name: 'Scripted',
  family: 'scripted',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 10_000,
  isDefault: true,
  isUserSelectable: true,
  capabilities: { toolCalling: true },
};
/** Small enough to split every marker. */
const CHUNK = 5;

exports.activate = (context) => {
  const replies = [];
  const requests = [];
  const provider = {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      requests.push(messages.map(({ content }) => content.map(({ value }) => value).join('')));
      const reply = replies.shift();
      if (reply === undefined) throw new Error('The script has no reply left');
      for (let at = 0; at < reply.length; at += CHUNK) {
        progress.report(new vscode.LanguageModelTextPart(reply.slice(at, at + CHUNK)));
        await sleep(1);
      }
    },
  };
  return {
    async start() {
      context.subscriptions.push(vscode.lm.registerLanguageModelChatProvider('scripted', provider));
      // The chat finds a model only after something has asked for one.
      await vscode.lm.selectChatModels();
    },
    replies,
    requests,
  };
};
