import type * as vscode from 'vscode';
import type { Services } from '../services';

export function registerAgents(_services: Services): vscode.Disposable[] {
  return [];
}
