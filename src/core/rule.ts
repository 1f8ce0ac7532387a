// A rule is an answer that goes on applying. The rest are design choices, or dealt with one occasion.
import { oneLine } from '../util/text';
import type { Verdict } from './api';
import { lastClosedFirst, type Packet } from './packet';
import { grantedBy } from './permission';
import { mayBeRule } from './question';

/** paqad-ai's categories for what to do about one finding, run or delivery, and the like from other askers. */
const ONE_OFF_CATEGORY = /^(finding|test|fix|spec|delivery)\.|^(scope|triage|disposition)$/i;

export const STANDINGS = ['rule', 'choice', 'one-off'] as const;
export type Standing = (typeof STANDINGS)[number];

/** Whether it was answered as a rule. A later decision may have replaced it. */
export function isRule({ standing, answer }: Packet): boolean {
  return standing && answer !== undefined;
}

export function isProjectRule(packet: Packet): boolean {
  return isRule(packet) && packet.files.length === 0;
}

export function whyNoRule({ kind, rich }: Packet): string | undefined {
  if (!mayBeRule(kind)) return 'a permission or a sign-off is for one occasion';
  return rich ? 'it belongs to paqad-ai' : undefined;
}

/** What a rule applies to, in a few words. */
export function reachOf({ files }: Packet): string {
  const named = files.slice(0, 2).map((file) => oneLine(file, 60));
  return files.length > 2
    ? `${named.join(', ')} and ${files.length - 2} more`
    : named.join(' and ') || 'the whole project';
}

/** What an answer amounts to for an agent, beyond its words. */
export function verdictOf(packet: Packet): Verdict {
  return { granted: grantedBy(packet), standing: isRule(packet) || undefined, retired: packet.retired || undefined };
}

/** For the `next` of a result that holds these answers. */
export function ruleAdvice(answers: readonly Verdict[]): string | undefined {
  const sentences = [
    answers.some(({ standing }) => standing) && 'One with standing is a rule: keep to it in later work too.',
    answers.some(({ retired }) => retired) && 'One with retired was a rule, and no longer applies.',
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

export function standingOf(packet: Packet): Standing {
  if (isRule(packet)) return 'rule';
  const { kind = 'question', category, retired, answer } = packet;
  return !answer || retired || kind !== 'question' || ONE_OFF_CATEGORY.test(category) ? 'one-off' : 'choice';
}

/** Rules, then design choices, then the rest, each newest first. */
export function weightiestFirst(a: Packet, b: Packet): number {
  return STANDINGS.indexOf(standingOf(a)) - STANDINGS.indexOf(standingOf(b)) || lastClosedFirst(a, b);
}
