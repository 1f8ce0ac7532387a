import type { DecisionPanelApi, ListAnswer, Topic } from 'decision-panel';
import * as vscode from 'vscode';

const decisions: Topic[] = [
  {
    id: 'version',
    problem: 'Is this a minor or a major release?',
    suggestions: [
      { value: 'minor', label: 'Minor' },
      { value: 'major', label: 'Major' },
    ],
    recommendation: 'minor',
  },
  { id: 'name', problem: 'What is the release called?', suggestions: [] },
];

async function planRelease(): Promise<void> {
  const api = await vscode.extensions.getExtension<DecisionPanelApi>('decision-panel.decision-panel')!.activate();
  const result = await api.collectDecisions({ title: 'Release', decisions }, { askedBy: 'Release helper' });
  const answers = result.answers.map(({ label }: ListAnswer): string => label).join(', ');
  // After a pause, running the command again goes on with the same list.
  void vscode.window.showInformationMessage(`${result.status}: ${answers}`);
}

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(vscode.commands.registerCommand('example.planRelease', planRelease));
}
