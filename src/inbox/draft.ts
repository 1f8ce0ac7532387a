// What each gesture does to a draft. Selecting never erases typed text.
import type { TopicContent } from '../protocol/panel';
import type { Draft } from '../protocol/panelMessages';

type Offering = Pick<TopicContent, 'options' | 'multiSelect' | 'allowCustom'>;

export function withPick(draft: Draft, { multiSelect }: Offering, key: string): Draft {
  if (!multiSelect) return { ...draft, picks: [key], typing: false };
  const others = draft.picks.filter((pick) => pick !== key);
  return { ...draft, picks: others.length < draft.picks.length ? others : [...others, key] };
}

export function isPicked({ picks, typing }: Draft, { multiSelect }: Offering, key: string): boolean {
  return picks.includes(key) && (multiSelect || !typing);
}

/** The answer that a draft amounts to, or what it still lacks. */
export function answerOf(draft: Draft, topic: Offering): { picks: string[]; text?: string } | string {
  const offered = topic.options.map(({ key }) => key);
  const picks = offered.filter((key) => isPicked(draft, topic, key));
  const text = draft.typing && topic.allowCustom ? draft.text.trim() : '';
  if (picks.length > 0 || text !== '') return { picks, text: text || undefined };
  return draft.typing ? 'Type your answer first.' : 'Choose an option first.';
}

/** The digit that selects "Your own answer": the one after the options, or 0 where they take them all. */
export function ownDigit({ options }: Offering): number {
  return options.length < 9 ? options.length + 1 : 0;
}
