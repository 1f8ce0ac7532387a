// The team's own decision records in History: their rows, and following their files.
import { join, relative } from 'node:path';
import * as vscode from 'vscode';
import { blocks } from '../../review/markdownExport';
import type { DecisionRecord, RecordState } from '../../review/records/record';
import { recordsOf } from '../../review/records/records';
import type { Project, Projects } from '../projects';
import { entryNodes, hoverLine, type TreeNode } from './entries';

const SETTLE_MS = 300;
const OVER: RecordState[] = ['rejected', 'deprecated', 'superseded'];

function statusOf({ state, status, supersededBy }: DecisionRecord): string {
  if (supersededBy) return `Superseded by ${supersededBy.title}`;
  return state === 'unclear' ? status || 'No status' : state.charAt(0).toUpperCase() + state.slice(1);
}

export function recordNodes({ root }: Project, record: DecisionRecord, parentId: string): TreeNode[] {
  const { path, number, title, state, outcome, rationale, date, supersededBy } = record;
  const question = number === undefined ? title : `${number}. ${title}`;
  const status = statusOf(record);
  const about = [status, date?.slice(0, 10), path].filter(Boolean).join(' · ');
  return entryNodes({
    id: `${parentId}/${JSON.stringify(path)}`,
    icon: new vscode.ThemeIcon('book', OVER.includes(state) ? new vscode.ThemeColor('disabledForeground') : undefined),
    question,
    details: [outcome && !supersededBy ? `${status} · ${outcome}` : status],
    spoken: 'Decision record',
    hover: () =>
      new vscode.MarkdownString(
        blocks(hoverLine(question), outcome && `**${hoverLine(outcome)}**`, hoverLine(rationale), hoverLine(about)),
      ),
    command: { title: 'Open the Record', command: 'vscode.open', arguments: [vscode.Uri.file(join(root, path))] },
    contextValue: 'record',
  });
}

/** Tells when a file has changed that may be a record, or that says where they are. */
export function watchRecords(projects: Projects, listener: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const onEvent = (uri: vscode.Uri): void => {
    // A checkout can bring thousands of packets at once.
    if (timer || uri.path.endsWith('.json')) return;
    if (!projects.all.some(({ root, store }) => recordsOf(store).dependsOn(relative(root, uri.fsPath)))) return;
    timer = setTimeout(() => {
      timer = undefined;
      listener();
    }, SETTLE_MS);
  };
  // A folder that is moved or deleted is reported by its own name alone, so no narrower pattern will do.
  const watcher = vscode.workspace.createFileSystemWatcher('**');
  const subscriptions = [watcher.onDidCreate(onEvent), watcher.onDidChange(onEvent), watcher.onDidDelete(onEvent)];
  return vscode.Disposable.from(watcher, ...subscriptions, { dispose: () => clearTimeout(timer) });
}
