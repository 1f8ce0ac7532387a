// A list that the user made from pasted text. Its answers go back by the clipboard, the way that the questions came.
import type { ListState } from '../core/list';
import { markEndedByAsker } from '../operations/lists/ending';
import { requireList, withLatestAnswers } from '../store/lists';
import type { Store } from '../store/store';
import { oneLine, stripControls } from '../util/text';

function answersAsText({ topics }: ListState): string {
  const lines = topics.map(({ packet, state }, index) => {
    const { label = state === 'open' ? '(not answered yet)' : '(no answer)', rationale } = packet?.answer ?? {};
    return `${index + 1}. ${oneLine(packet?.title ?? '')}\n   ${stripControls(label)}${rationale ? ` (${stripControls(rationale)})` : ''}`;
  });
  return lines.join('\n');
}

export async function copyAnswers(store: Store, id: string, copy: (text: string) => PromiseLike<void>): Promise<void> {
  await store.index.catchUp();
  const files = store.peek();
  await copy(answersAsText(withLatestAnswers(files, requireList(files, id))));
  await store.write((transaction) => markEndedByAsker(transaction, id));
}
