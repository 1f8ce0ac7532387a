import * as vscode from 'vscode';
import type { Packet } from '../../core/packet';
import { reachOf } from '../../core/rule';
import { setRule } from '../../operations/actions/rules';
import { outcomeText } from '../../review/facts';
import { idOfKey } from '../../store/closed/keys';
import { personAt, plainLabel, requireTrust } from '../commands';
import type { Target } from './decisionActions';

/** For the user's own click. Returns the decision that then stands. */
export function setRuleAt({ project, packet }: Target, standing: boolean): Promise<Packet> {
  return setRule(personAt(project), idOfKey(packet.id), standing);
}

/** Any extension can call a command, so the user is asked. */
export async function offerToSetRule(target: Target, standing: boolean): Promise<void> {
  requireTrust();
  const { packet } = target;
  const [question, verb, effect] = standing
    ? [`Keep this as a rule for ${reachOf(packet)}?`, 'Keep as a Rule', 'Agents are told of it until you retire it.']
    : ['Retire this rule?', 'Retire', 'Agents are no longer told of it. It stays in History.'];
  const detail = `${plainLabel(packet.title, 300)}\n${plainLabel(outcomeText(packet), 300)}\n\n${effect}`;
  if (await vscode.window.showInformationMessage(plainLabel(question), { modal: true, detail }, verb))
    await setRuleAt(target, standing);
}
