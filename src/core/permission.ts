// A permission's yes and no, and what an agent is told of them.
import { slug } from '../util/text';
import type { Option } from './option';
import type { Packet } from './packet';

export const ALLOW: Option = { key: 'allow', label: 'Yes, go ahead' };
export const REFUSE: Option = { key: 'refuse', label: 'No, do not do this' };

/** Undefined unless the packet is a permission, and the user picked its yes or its no and nothing else. */
export function grantedBy({ kind, answer }: Packet): boolean | undefined {
  if (kind !== 'permission' || !answer || answer.picks.length !== 1 || answer.typed !== undefined) return undefined;
  // The first release made keys of the agent's labels, and its "Allow" may be the no to "May I block them?".
  if (slug(answer.label) === answer.key) return undefined;
  if (answer.key === ALLOW.key) return true;
  return answer.key === REFUSE.key ? false : undefined;
}

/** For the `next` of a result that holds these answers. */
export function refusalAdvice(answers: readonly { granted?: boolean }[]): string | undefined {
  return answers.some(({ granted }) => granted === false)
    ? 'Where granted is false, the user refused: do not do that, by any means.'
    : undefined;
}
