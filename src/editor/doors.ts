// The catalogue as commands, as the exported API and as language-model tools. Their names come from the manifest, which
// is generated from the catalogue, so that activation need not load the operations.
import * as vscode from 'vscode';
import { activationEvents } from '../../package.json';
import type { CallOptions, DecisionPanelApi } from '../core/api';
import { DecisionError, toFailure } from '../core/errors';
import { inputText } from '../operations/inputText';
import { CodedError } from '../util/errors';
import { isObject } from '../util/json';
import { oneLine } from '../util/text';
import { CHAT_SESSION } from './chat/session';
import type { Services } from './services';

type Method = (input: unknown, options?: CallOptions) => Promise<object>;

interface Manifest {
  contributes: { languageModelTools: { name: string }[] };
}

const ON_COMMAND = 'onCommand:decisionPanel.';

function methodFor({ projects, log }: Services, name: string, session?: string): Method {
  return async (input, options) => {
    try {
      // The caller may change its objects as soon as this returns.
      const call = { ...options, text: inputText(input), fields: isObject(input) ? { ...input } : {} };
      return await (await import('./later')).runCall(projects, name, call, session);
    } catch (error) {
      const { code, message, outcome } = toFailure(error).error;
      log.warn(`${name} failed with ${code}:`, error instanceof CodedError ? oneLine(message) : error);
      throw new DecisionError(code, message, outcome);
    }
  };
}

function toolFor(name: string, method: Method): vscode.LanguageModelTool<unknown> {
  return {
    prepareInvocation: async () => ({ invocationMessage: (await import('./later')).invocationMessage(name) }),
    async invoke(
      { input }: vscode.LanguageModelToolInvocationOptions<unknown>,
      token: vscode.CancellationToken,
    ): Promise<vscode.LanguageModelToolResult> {
      const result = await method(input, { token, askedBy: 'Chat' }).catch(toFailure);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(JSON.stringify(result))]);
    },
  };
}

export function openDoors(services: Services): { api: DecisionPanelApi; disposables: vscode.Disposable[] } {
  const api: Record<string, Method> = {};
  const disposables: vscode.Disposable[] = [];
  for (const event of activationEvents.filter((each) => each.startsWith(ON_COMMAND))) {
    const name = event.slice(ON_COMMAND.length);
    const operation = name.replace(/[A-Z]/g, '_$&').toLowerCase();
    const method = (api[name] = methodFor(services, operation));
    disposables.push(vscode.commands.registerCommand(`decisionPanel.${name}`, method));
  }
  for (const { name } of (services.context.extension.packageJSON as Manifest).contributes.languageModelTools) {
    try {
      disposables.push(vscode.lm.registerTool(name, toolFor(name, methodFor(services, name, CHAT_SESSION))));
    } catch (error) {
      // Forks lack or stub this API. Their agents come through MCP.
      services.log.info(`The tool ${name} is not available in this editor:`, error);
    }
  }
  return { api: Object.freeze(api) as unknown as DecisionPanelApi, disposables };
}
