// How a rule, and the end of one, are worded for a reviewer.
import type { Packet } from '../core/packet';
import { isRule } from '../core/rule';
import type { Decisions } from '../store/closed/decisionSet';

export type RuleMark = 'rule' | 'retired rule' | 'retires a rule';

/** A rule that another answer has replaced has none: it is marked as any replaced decision is. */
export function ruleMarkOf(decisions: Decisions, packet: Packet): RuleMark | undefined {
  if (packet.retired) return 'retires a rule';
  if (!isRule(packet)) return undefined;
  if (!decisions.isReplaced(packet)) return 'rule';
  return decisions.replacementsOf(packet.id)[0]?.retired ? 'retired rule' : undefined;
}

/** Whether a change only made a rule of an answer. */
export function keepsAsRule(older: Packet, newer: Packet): boolean {
  return isRule(newer) && !isRule(older) && older.answer?.label === newer.answer?.label;
}
