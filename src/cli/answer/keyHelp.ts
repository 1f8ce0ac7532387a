// The keys that mean something where the focus is.
import colours from 'picocolors';
import { formOf } from '../../inbox/draft';
import { controlsOf, formTopic } from './controls';
import type { Page } from './page';
import { flow } from './text';

type Help = [key: string, effect: string] | false;

/** The most needed first. */
function keysOf(page: Page): Help[] {
  const { screen, spot, overlay } = page;
  const { list, queue = [] } = screen.view ?? {};
  const topic = formTopic(page);
  if (overlay)
    return [['Esc', 'back'], ['↑↓', overlay === 'queue' ? 'move' : 'scroll'], overlay === 'queue' && ['Enter', 'open']];
  if (!list) return [];
  const others: Help = queue.length > 0 && ['Ctrl+O', 'also open'];
  const steps: Help = (list.topics.length > 1 || queue.length > 0) && [
    '←→',
    list.topics.length > 1 ? 'topics' : 'questions',
  ];
  const button = controlsOf(page).find(({ id }) => id === spot)?.label ?? 'open';
  const press: Help = ['Enter', button.replace(/ \(.*/, '').toLowerCase()];
  if (screen.accepting)
    return typeof spot === 'number'
      ? [
          ['←→', 'select'],
          ['↑↓', 'rows'],
          ['Tab', 'accept'],
          ['Esc', 'back'],
        ]
      : [press, ['↑↓', 'change'], ['Tab', 'more'], ['Esc', 'back']];
  if (!topic || String(spot).startsWith('#'))
    return [press, list.topic ? ['Tab', 'more'] : ['↑↓', 'review'], !topic && steps, others];
  const { discussing } = formOf(topic, screen.draft);
  const enter: Help = ['Enter', discussing ? 'send note' : 'confirm'];
  if (typeof spot !== 'number')
    return [enter, ['Tab', 'more'], spot === 'page' ? steps : ['Esc', 'back'], ['Alt+Enter', 'new line'], others];
  return [
    enter,
    topic.rank ? ['Alt+↑↓', 'move'] : topic.multiSelect ? ['Space', 'tick'] : ['↑↓', 'select'],
    ['Tab', 'more'],
    steps,
    others,
    topic.ruleFor !== undefined && ['Ctrl+R', 'rule'],
  ];
}

/** What does not fit is left out, but never the way to quit. */
export function keyHelp(page: Page, width: number, mostLines: number): string[] {
  const drawn = ([key, effect]: [string, string]): string => `${key} ${colours.dim(effect)}`;
  const keys = keysOf(page).filter((help) => help !== false);
  for (; ; keys.pop()) {
    const lines = flow([...keys.map(drawn), drawn(['Ctrl+C', 'quit'])], width, '  ');
    if (lines.length <= mostLines) return lines;
  }
}
