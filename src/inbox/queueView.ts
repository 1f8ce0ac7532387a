// The lists that are not in hand, in the queue's order, under a heading for each asker and checkout.
import type { QueueItem } from '../protocol/panel';
import { groupOf, type InboxList } from './list';
import type { Origins } from './origins';
import { askerOf, nameOf, queueDetail } from './sentences';

type Run = [InboxList, ...InboxList[]];

function runsOf(lists: InboxList[]): Run[] {
  const runs: Run[] = [];
  for (const list of lists) {
    const last = runs.at(-1);
    if (last && groupOf(last[0]) === groupOf(list)) last.push(list);
    else runs.push([list]);
  }
  return runs;
}

export function queueView(
  others: InboxList[],
  inHand: InboxList | undefined,
  origins: Origins,
  showFolder: boolean,
): QueueItem[] {
  const grouped = new Set([...others, ...(inHand ? [inHand] : [])].map(groupOf)).size > 1;
  return runsOf(others).flatMap((run) => {
    const [first] = run;
    const found = run.map((list) => origins.of(list));
    const folder = origins.folderOf(first.project);
    const sharesBranch = grouped && found.every((origin) => origin?.branch === found[0]?.branch);
    const place = sharesBranch ? found[0] : { folder: found.every(Boolean) ? folder : undefined };
    const asker = askerOf(first) ?? (first.record.origin === 'collect' ? 'You' : 'An agent');
    const heading = { ...place, asker, ...(showFolder && { folder }) };
    return run.map((list, index) => ({
      key: list.key,
      title: nameOf(list),
      detail: queueDetail(list, showFolder && !grouped ? folder : undefined),
      waiting: list.waiter !== undefined,
      heading: grouped && index === 0 ? heading : undefined,
      branch: sharesBranch ? undefined : found[index]?.branch,
    }));
  });
}
