import * as vscode from 'vscode';
import type { Packet } from '../../core/packet';
import { closedDay } from '../../review/facts';
import { decidedOf } from '../../review/histories';
import { search } from '../../review/search';
import { bestFirst, type Match } from '../../review/searchIndex';
import type { Decided } from '../../store/closed/decided';
import { invalid } from '../../util/errors';
import { textOf } from '../../util/lenient';
import { quote } from '../../util/text';
import { plainLabel, reportFailure } from '../commands';
import type { Project } from '../projects';
import type { Services } from '../services';
import type { DecisionRef } from './packetFiles';
import { answerLabel, decisionIcon } from './treeItems';

const RESULTS = 50;

export interface DecisionPick extends vscode.QuickPickItem {
  ref?: DecisionRef;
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

async function searchAll(projects: Project[], text: string): Promise<DecisionPick[]> {
  const found: (Match & { pick: DecisionPick })[] = [];
  for (const project of projects) {
    const decided = decidedOf(project.store);
    for (const match of await search(decided, { text, limit: RESULTS, withdrawn: true })) {
      const note = [
        projects.length > 1 && project.name,
        decided.branchOf(match.packet),
        closedDay(match.packet),
      ].filter(Boolean);
      // The picker's own filter knows nothing of typos.
      found.push({ ...match, pick: { ...decisionPick(decided, match.packet, note.join(' · ')), alwaysShow: true } });
    }
  }
  return found.sort(bestFirst).map(({ pick }) => pick);
}

/** Searches as the user types. */
export function showSearch({ projects, log }: Services, open: (ref: DecisionRef) => unknown, query: unknown): void {
  // Without `sortByLabel`, which the stable API lacks but passes on, matching titles would jump the ranking.
  const picker = Object.assign(vscode.window.createQuickPick<DecisionPick>(), { sortByLabel: false });
  picker.title = 'Search Decisions';
  picker.placeholder = 'Words from a question, an option, the context or the rationale';
  picker.value = textOf(query) ?? '';
  let updating = Promise.resolve();
  let turn = 0;
  const update = (): void => {
    const mine = ++turn;
    picker.busy = true;
    updating = searchAll(projects.all, picker.value).then(
      (items) => {
        if (mine !== turn) return;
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
    if (!chosen?.ref) return;
    picker.hide();
    open(chosen.ref);
  });
  picker.onDidHide(() => {
    turn++;
    picker.dispose();
  });
  picker.show();
  update();
}
