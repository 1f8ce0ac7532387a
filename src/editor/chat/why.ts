// /why: earlier decisions that match. It needs no model.
import { join, relative } from 'node:path';
import * as vscode from 'vscode';
import type { SearchHit, SearchInput } from '../../core/api';
import { runOperation } from '../../operations/run';
import { searchDecisions } from '../../operations/searchDecisions';
import { recordsOf } from '../../review/records/records';
import { invalid } from '../../util/errors';
import type { Project, Projects } from '../projects';
import { promptOf } from './threads';
import { literal, type Turn } from './turn';

const OPEN = 'decisionPanel.openDecision';
const SHOWN = 5;

function link({ root }: Project, id: string, text: string, branch?: string): string {
  const args = encodeURIComponent(JSON.stringify([{ root, id, branch }]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `[${literal(text, 300)}](command:${OPEN}?${args})`;
}

/** What a record names as its successor may be no file of the project's. */
function recordLink({ root, store }: Project, path: string, text?: string): string {
  const record = recordsOf(store).all.find((each) => each.path === path);
  if (!record) return literal(text ?? path, 300);
  return `[${literal(record.title, 300)}](${vscode.Uri.file(join(root, path)).toString()})`;
}

function hitAsMarkdown(project: Project, hit: SearchHit): string {
  const { id, title, answer, rationale, resolved_at: at, superseded_by: next, branch, path, status } = hit;
  // A record's date is a day, which must not move with the reader's zone.
  const date =
    at && new Date(at).toLocaleDateString(vscode.env.language, { dateStyle: 'medium', timeZone: path && 'UTC' });
  const facts = [
    answer && `${(next ?? hit.retired) && !path ? 'Was: ' : ''}**${literal(answer, 300)}**`,
    hit.standing && 'Rule',
    hit.retired && 'Retired rule',
    // The answer of one that does not stand begins with its status.
    path && literal(next || answer.toLowerCase().includes(`${status}`.toLowerCase()) ? 'ADR' : `ADR, ${status}`, 100),
    date && literal(date),
    branch && `on ${literal(branch, 100)}`,
  ];
  const lines = [
    path ? recordLink(project, path, title) : link(project, id, title, branch),
    facts.filter(Boolean).join(' · '),
    literal(rationale, 400),
    next &&
      (path ? `Superseded by ${recordLink(project, next)}` : `Replaced by ${link(project, next, 'a later decision')}`),
  ];
  return `- ${lines.filter(Boolean).join('  \n  ')}\n\n`;
}

/** With no words, the question is about the open file. */
function searchesFor(projects: Projects, query: string): [Project, SearchInput][] {
  if (query !== '') return projects.all.map((project) => [project, { query }]);
  const path = vscode.window.activeTextEditor?.document.uri.fsPath;
  const project = path === undefined ? undefined : projects.containing(path);
  if (!path || !project)
    throw invalid('Write a few words after /why, or open a file to see the decisions that name it.');
  return [[project, { file: relative(project.root, path) }]];
}

export async function explainWhy({ services: { projects }, request, stream }: Turn): Promise<void> {
  const query = promptOf(request);
  const searches = searchesFor(projects, query);
  let text = '';
  for (const [project, input] of searches) {
    const { results, total } = await runOperation(
      searchDecisions,
      { ...input, limit: SHOWN },
      { store: project.store, via: 'agent' },
    );
    if (results.length > 0 && searches.length > 1) text += `In ${literal(project.name)}:\n\n`;
    text += results.map((hit) => hitAsMarkdown(project, hit)).join('');
    if (total > results.length) text += `And ${total - results.length} more.\n\n`;
  }
  const none = query === '' ? 'No decision names the open file.' : 'No earlier decision matches. Try other words.';
  const markdown = new vscode.MarkdownString(text || none);
  markdown.isTrusted = { enabledCommands: [OPEN] };
  stream.markdown(markdown);
}
