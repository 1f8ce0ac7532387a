// What each gesture does to a draft. Selecting never erases typed text.
import type { Draft, TopicView } from '../protocol/panel';

export function withPick(draft: Draft, { multiSelect }: TopicView, key: string): Draft {
  if (!multiSelect) return { ...draft, picks: [key], typing: false };
  const others = draft.picks.filter((pick) => pick !== key);
  return { ...draft, picks: others.length < draft.picks.length ? others : [...others, key] };
}

export function isPicked({ picks, typing }: Draft, { multiSelect }: TopicView, key: string): boolean {
  return picks.includes(key) && (multiSelect || !typing);
}

/** The answer that a draft amounts to, or what it still lacks. */
export function answerOf(draft: Draft, topic: TopicView): { picks: string[]; text?: string } | string {
  const offered = topic.options.map(({ key }) => key);
  const picks = offered.filter((key) => isPicked(draft, topic, key));
  const text = draft.typing && topic.allowCustom ? draft.text.trim() : '';
  if (picks.length > 0 || text !== '') return { picks, text: text || undefined };
  return draft.typing ? 'Type your answer first.' : 'Choose an option first.';
}

/** The digit that selects "Your own answer": the one after the options, or 0 where they take them all. */
export function ownDigit({ options }: TopicView): number {
  return options.length < 9 ? options.length + 1 : 0;
}
