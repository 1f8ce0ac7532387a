import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Packet } from '../../core/packet';
import { isRule, reachOf } from '../../core/rule';
import { bestFirst, type Match } from '../../review/entry';
import { closedDay } from '../../review/facts';
import { decidedOf } from '../../review/histories';
import { guardedOutcome, isRecord, stands, type DecisionRecord } from '../../review/records/record';
import { search } from '../../review/search';
import type { Decided } from '../../store/closed/decided';
import { invalid } from '../../util/errors';
import { textOf } from '../../util/lenient';
import { quote } from '../../util/text';
import { plainLabel, reportFailure } from '../commands';
import { openFileLink } from '../fileLinks';
import type { Project } from '../projects';
import type { Services } from '../services';
import type { DecisionRef } from './packetFiles';
import { answerLabel, decisionIcon } from './treeItems';

const RESULTS = 50;
const MOST_APPLYING = 200;
const SEARCH_TITLE = 'Search Decisions';

export interface DecisionPick extends vscode.QuickPickItem {
  ref?: DecisionRef;
}

interface SearchPick extends DecisionPick {
  record?: { project: Project; path: string };
}

export function decisionPick(decided: Decided, packet: Packet, note?: string): DecisionPick {
  const rationale = packet.answer?.rationale;
  return {
    ref: { root: decided.history.store.root, id: packet.id },
    label: plainLabel(packet.title),
    description: note && plainLabel(note),
    detail: answerLabel(decided, packet) + (rationale ? ` — ${plainLabel(rationale)}` : ''),
    iconPath: decisionIcon(decided, packet),
  };
}

/** The key that a command was given, or the one that the user picks. */
export async function pickKey<Key extends string>(
  title: string,
  choices: Record<Key, { label: string; detail?: string }>,
  current: Key,
  given: unknown,
): Promise<Key | undefined> {
  const keys = Object.keys(choices) as Key[];
  if (typeof given === 'string') {
    if (keys.includes(given as Key)) return given as Key;
    throw invalid(`${title}: ${quote(given)} is not one of ${keys.join(', ')}.`);
  }
  const items = keys.map((key) => ({
    key,
    label: choices[key].label,
    description: choices[key].detail,
    iconPath: new vscode.ThemeIcon(key === current ? 'check' : 'blank'),
  }));
  return (await vscode.window.showQuickPick(items, { title }))?.key;
}

function recordPick(project: Project, record: DecisionRecord, place: string | false): SearchPick {
  const { path, title, status, date, supersededBy, rationale } = record;
  const note = ['ADR', supersededBy ? `superseded by ${supersededBy.title}` : status, place, date?.slice(0, 10)];
  return {
    record: { project, path },
    label: plainLabel(title),
    description: plainLabel(note.filter(Boolean).join(' · ')),
    detail: plainLabel([guardedOutcome(record), rationale].filter(Boolean).join(' — ') || path, 600),
    iconPath: new vscode.ThemeIcon('book', stands(record) ? undefined : new vscode.ThemeColor('disabledForeground')),
  };
}

function packetPick(decided: Decided, packet: Packet, place: string | false): SearchPick {
  const rule = packet.retired ? 'Retired rule' : isRule(packet) && !decided.isReplaced(packet) && 'Rule';
  const note = [rule, place, decided.branchOf(packet), closedDay(packet)];
  return decisionPick(decided, packet, note.filter(Boolean).join(' · '));
}

async function searchAll(projects: Project[], text: string): Promise<{ items: SearchPick[]; total: number }> {
  const found: (Match & { pick: SearchPick })[] = [];
  let total = 0;
  for (const project of projects) {
    const [decided, place] = [decidedOf(project.store), projects.length > 1 && project.name];
    const result = await search(decided, { text, limit: RESULTS, withdrawn: true });
    total += result.total;
    for (const { entry, score } of result.matches) {
      const pick = isRecord(entry) ? recordPick(project, entry, place) : packetPick(decided, entry, place);
      // The picker's own filter knows nothing of typos.
      found.push({ entry, score, pick: { ...pick, alwaysShow: true } });
    }
  }
  return { items: found.sort(bestFirst).map(({ pick }) => pick), total };
}

/** Searches as the user types. */
export function showSearch({ projects, log }: Services, open: (ref: DecisionRef) => unknown, query: unknown): void {
  // Without `sortByLabel`, which the stable API lacks but passes on, matching titles would jump the ranking.
  const picker = Object.assign(vscode.window.createQuickPick<SearchPick>(), { sortByLabel: false });
  picker.title = SEARCH_TITLE;
  picker.placeholder = 'Words from a question, an option, the context or the rationale';
  picker.value = textOf(query) ?? '';
  let updating = Promise.resolve();
  let turn = 0;
  const update = (): void => {
    const mine = ++turn;
    picker.busy = true;
    updating = searchAll(projects.all, picker.value).then(
      ({ items, total }) => {
        if (mine !== turn) return;
        picker.title = total > items.length ? `${SEARCH_TITLE} (${items.length} of ${total})` : SEARCH_TITLE;
        const none = picker.value.trim() ? 'No decision matches' : 'No decisions yet';
        picker.items = items.length > 0 ? items : [{ label: none, alwaysShow: true }];
        picker.busy = false;
      },
      (error: unknown) => {
        picker.hide();
        reportFailure(log, 'search', error);
      },
    );
  };
  picker.onDidChangeValue(update);
  picker.onDidAccept(async () => {
    // Enter right after a keystroke means the best match for what was typed, not the row still on screen.
    const chosen = picker.busy ? await updating.then(() => picker.items[0]) : picker.selectedItems[0];
    const { ref, record } = chosen ?? {};
    if (ref ?? record) picker.hide();
    if (ref) open(ref);
    if (record)
      await openFileLink(record.project, record.path).catch((error: unknown) => reportFailure(log, 'search', error));
  });
  picker.onDidHide(() => {
    turn++;
    picker.dispose();
  });
  picker.show();
  update();
}

export async function pickApplying(file: vscode.Uri, decided: Decided, packets: Packet[]): Promise<void> {
  const items = packets.slice(0, MOST_APPLYING).map((packet) => {
    const note = [isRule(packet) && `for ${reachOf(packet)}`, decided.branchOf(packet), closedDay(packet)];
    return decisionPick(decided, packet, note.filter(Boolean).join(' · '));
  });
  const title = plainLabel(`Decisions that apply to ${basename(file.fsPath)}`);
  const picked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: 'Pick one to read it',
    matchOnDetail: true,
  });
  if (picked?.ref) await vscode.commands.executeCommand('decisionPanel.openDecision', picked.ref);
}
