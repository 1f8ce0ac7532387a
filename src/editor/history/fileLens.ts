// Says above a file's first line how many decisions apply to it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Packet } from '../../core/packet';
import { isRule } from '../../core/rule';
import { scopesOf } from '../../core/scope';
import type { FileMatcher } from '../../review/applying';
import type { Decided } from '../../store/closed/decided';
import { mayHaveSharedStore } from '../../store/projectRoot';
import { statOf } from '../../util/fs';
import { projectPath } from '../../util/paths';
import { plural } from '../../util/text';
import { userCommand } from '../commands';
import type { Project } from '../projects';
import type { Services } from '../services';
import { currentDecided, touchesHistory } from './histories';

interface Applying {
  decided: Decided;
  packets: Packet[];
}

function titleOf(packets: Packet[]): string {
  const rules = packets.filter(isRule).length;
  const counts = [
    rules > 0 && plural(rules, 'rule'),
    packets.length > rules && plural(packets.length - rules, 'decision'),
  ];
  return `${counts.filter(Boolean).join(' and ')} ${packets.length === 1 ? 'applies' : 'apply'} to this file`;
}

export class FileLens implements vscode.CodeLensProvider {
  private readonly changed: vscode.EventEmitter<void> = new vscode.EventEmitter();
  /** The editor asks again after every edit, and neither git nor the history has then changed. */
  private found: WeakMap<vscode.TextDocument, Promise<Applying | undefined>> = new WeakMap();
  private readonly matchers: WeakMap<vscode.TextDocument, Promise<FileMatcher>> = new WeakMap();
  readonly onDidChangeCodeLenses: vscode.Event<void> = this.changed.event;

  constructor(private readonly services: Services) {}

  register(): vscode.Disposable[] {
    const { projects } = this.services;
    const renew = (): void => {
      this.found = new WeakMap();
      this.changed.fire();
    };
    return [
      this.changed,
      vscode.languages.registerCodeLensProvider({ scheme: 'file' }, this),
      userCommand(this.services, 'showFileDecisions', (uri: unknown) => this.pick(uri)),
      projects.onDidChangeSet(renew),
      projects.onDidChangeInReach((change) => void (touchesHistory(change) && renew())),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('decisionPanel.codeLens')) renew();
      }),
    ];
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    if (!vscode.workspace.getConfiguration('decisionPanel', document).get('codeLens', true)) return [];
    const { packets = [] } = (await this.applyingTo(document)) ?? {};
    const command = { title: titleOf(packets), command: 'decisionPanel.showFileDecisions', arguments: [document.uri] };
    return packets.length > 0 ? [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)] : [];
  }

  private applyingTo(document: vscode.TextDocument): Promise<Applying | undefined> {
    const project = this.services.projects.containing(document.uri.fsPath);
    const found =
      this.found.get(document) ??
      Promise.resolve(project && this.find(project, document)).catch((error: unknown) => {
        this.services.log.warn("Could not find a file's decisions:", error);
        return undefined;
      });
    this.found.set(document, found);
    return found;
  }

  private async find(project: Project, document: vscode.TextDocument): Promise<Applying | undefined> {
    const { root, store } = project;
    const file = projectPath(root, document.uri.fsPath);
    if (!file || file.startsWith('.paqad/') || !(statOf(store.path('resolved')) ?? mayHaveSharedStore(root)))
      return undefined;
    await this.services.startupGate.over;
    const decided = await currentDecided(project);
    let namesFiles = false;
    // Reading a long history's contexts in one go would stall the editor.
    await decided.history.visit(
      decided.decisions,
      (packet) => (namesFiles = scopesOf(packet).length > 0 || namesFiles),
    );
    if (!namesFiles) return undefined;
    const { decisionsFor, fileMatcher } = await import('../later');
    const matcher = this.matchers.get(document) ?? fileMatcher(root, decided.links, vscode.workspace.isTrusted);
    this.matchers.set(document, matcher);
    const isAbout = (await matcher)(file);
    await nextTurn();
    return { decided, packets: decisionsFor(decided, isAbout) };
  }

  private async pick(uri: unknown): Promise<void> {
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === String(uri));
    const { decided, packets = [] } = (document && (await this.applyingTo(document))) ?? {};
    if (document && decided) await (await import('../later')).pickApplying(document.uri, decided, packets);
  }
}
