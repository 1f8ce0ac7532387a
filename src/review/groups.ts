import type { Packet } from '../core/packet';
import { compareText } from '../util/text';
import { closedOn } from './facts';

export type Grouping = 'date' | 'category' | 'list';

export interface Group {
  key: string;
  label: string;
  packets: Packet[];
}

type Heading = Pick<Group, 'key' | 'label'>;

/** `Intl` would know these, but its first use stalls the editor. */
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const NO_DATE: Heading = { key: 'undated', label: 'No date' };
const NO_LIST: Heading = { key: 'alone', label: 'Not in a list' };

/** For decisions that come newest first: a heading holds until one is older than its start. */
function headingsByDate(now: Date): (packet: Packet) => Heading {
  const midnight = (daysAgo: number): string =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).toISOString();
  const recent = [
    { key: 'today', label: 'Today', from: midnight(0) },
    { key: 'yesterday', label: 'Yesterday', from: midnight(1) },
    { key: 'week', label: 'Past week', from: midnight(7) },
  ];
  const monthOf = (date: Date): Heading & { from: string } => {
    const from = new Date(date.getFullYear(), date.getMonth()).toISOString();
    return { key: from, label: `${MONTHS[date.getMonth()]} ${date.getFullYear()}`, from };
  };
  let current: (Heading & { from: string }) | undefined;
  return (packet) => {
    const at = closedOn(packet);
    if (at === undefined) return NO_DATE;
    if (!current || at < current.from) current = recent.find(({ from }) => at >= from) ?? monthOf(new Date(at));
    return current;
  };
}

function headingByCategory({ category }: Packet): Heading {
  return { key: category, label: category };
}

function headingByList({ collection, title }: Packet): Heading {
  return collection ? { key: collection.id, label: collection.title ?? title } : NO_LIST;
}

/** Groups decisions that come newest first. Categories are in alphabetical order, the rest newest first. */
export function groupsOf(packets: readonly Packet[], by: Grouping, now: Date = new Date()): Group[] {
  const headingOf = by === 'date' ? headingsByDate(now) : by === 'category' ? headingByCategory : headingByList;
  const groups = new Map<string, Group>();
  for (const packet of packets) {
    const { key, label } = headingOf(packet);
    const group = groups.get(key);
    if (group) group.packets.push(packet);
    else groups.set(key, { key, label, packets: [packet] });
  }
  const found = [...groups.values()];
  return by === 'category' ? found.sort((a, b) => compareText(a.label.toLowerCase(), b.label.toLowerCase())) : found;
}
