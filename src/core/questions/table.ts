// A table whose rows are options.
import type { Row } from './lines';
import { partOf, type Passage } from './passages';
import { plain } from './wording';
import type { WrittenOption } from './writtenOption';

const OPTION_COLUMN = /^(?:options?|choices?|answers?|approach|alternative|选项)$/i;
/** The others, such as Pros and Cons, need their name in front. */
const PLAIN_COLUMN = /^(?:description|details?|implications?|meaning|notes?|answer|)$/i;
const KEY_CELL = /^(?:option )?\(?([a-z]|\d{1,2})[.)]?(?: ?([(（[⭐✅].*))?$/iu;

function keyCell({ cells }: Row): RegExpExecArray | null {
  return KEY_CELL.exec(plain(cells[0] ?? ''));
}

export function isOptionTable({ rows: [header, first, second] = [] }: Passage): boolean {
  if (!header || !first) return false;
  const [name = '', next = ''] = header.cells.map(plain);
  const keys = [first, second].map((row) => (row && keyCell(row)?.[1]) ?? '').join('');
  return OPTION_COLUMN.test(name) || keys.toLowerCase() === 'ab' || (keys === '12' && OPTION_COLUMN.test(next));
}

export function choicesOfTable(table: Passage): WrittenOption[] {
  const [header, ...rows] = table.rows ?? [];
  const names = header?.cells.map(plain) ?? [];
  const isKeyed = rows
    .slice(0, 2)
    .every((row, index) => [`${index + 1}`, 'ab'[index]].includes(keyCell(row)?.[1]?.toLowerCase()));
  return rows.map((row) => {
    const [first = '', second = ''] = row.cells;
    const at = { ...partOf(table, first), number: row.number };
    const cell = isKeyed ? keyCell(row) : null;
    const isBare = cell !== null && row.cells.length > 1;
    let text = isBare ? `${second} ${cell[2] ?? ''}`.trim() : at.role === 'letter' ? at.body : first;
    const details = row.cells.flatMap((content, column) => {
      const name = names[column] ?? '';
      if (column < (isBare ? 2 : 1) || /^[-–—]?$/.test(content)) return [];
      if (!/^recommend/i.test(name) || !/^(?:yes|[✓✔✅⭐x])\ufe0f?$/iu.test(plain(content)))
        return PLAIN_COLUMN.test(name) ? plain(content) : `${name}: ${plain(content)}`;
      text += ' (recommended)';
      return [];
    });
    const key = isBare ? cell[1]?.toLowerCase() : at.role === 'letter' ? at.key : undefined;
    const isTyped = isKeyed && !cell && /^(?:custom|short|other|free)\b/i.test(plain(first));
    return { at: { ...at, text: row.cells.join(' | ') }, key, text, details, isTyped };
  });
}
