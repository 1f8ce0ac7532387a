// What a record's Decision section says was chosen, and why.
import { oneLine } from '../../util/text';
import { textOfBlock, type Section } from './outline';
import type { Stated } from './record';

export const PLACEHOLDER = /^(\S*[.:] )?(\{[^}]*\}|\[[^\]]*\]|<[^>]*>|title)$|^(m?adr )?template$/i;
const CHOSEN = /^chosen option:?\s*(.*?)(?:,?\s+because\b:?\s*(.*))?$/i;
const OPTION = /^(option|alternative)\b/i;
const PICKED = /\s*(?:[([]|[-–—:] )(?:chosen|selected|accepted)(?: option)?[)\]]?$|^(?:chosen|selected)(?: option)?: /i;
const LONGEST_TEXT = 600;

type Outcome = Pick<Stated, 'outcome' | 'rationale'>;

function inRow(items: string[]): string {
  return items.reduce((row, item) => (row === '' ? item : `${row}${/[.:;,!?]$/.test(row) ? '' : ';'} ${item}`), '');
}

/** The quotes at the ends of `"A" and "B"` are no pair. */
function unquoted(text: string): string {
  const [, inner] = /^["“'](.*)["”'][.,]?$/.exec(text) ?? [];
  return inner === undefined || /^[^"“]*[^\s("“]["”]|^[^']*\S',? .*'/.test(inner) ? text : inner;
}

function statedIn({ blocks }: Section): [string, string] | undefined {
  const texts = blocks.map(textOfBlock);
  const at = texts.findIndex((text) => /^chosen option\b/i.test(text));
  const [, chosen, because] = CHOSEN.exec(oneLine(texts[at] ?? '', 4 * LONGEST_TEXT)) ?? [];
  return chosen ? [unquoted(chosen), because ? `Because ${because}` : inRow(texts.slice(at + 1))] : undefined;
}

function pickedIn({ heading, blocks }: Section): [string, string] | undefined {
  return PICKED.test(heading.text) ? [heading.text.replace(PICKED, ''), inRow(blocks.map(textOfBlock))] : undefined;
}

function openingOf(part: Section[]): [string, string] {
  const options = part.filter(({ heading }) => OPTION.test(heading.text));
  const first = part.find((section) => section.blocks.length > 0);
  // The first of several options is not the answer for being first.
  if (!first || (options.length > 1 && options.some((each) => part.indexOf(each) <= part.indexOf(first))))
    return ['', ''];
  const { blocks } = first;
  const texts = blocks.map(textOfBlock);
  // A paragraph that ends in a colon says nothing without its list.
  const afterList = blocks.findIndex(({ depth }, index) => index > 0 && depth === 0);
  const leadsIn = texts[0]?.endsWith(':') || (blocks[0]?.depth ?? 0) > 0;
  const length = !leadsIn ? 1 : afterList < 0 ? texts.length : afterList;
  return [inRow(texts.slice(0, length)), inRow(texts.slice(length))];
}

/** `part` is the section with those below it. */
export function outcomeIn(part: Section[]): Outcome {
  const [outcome, rationale] = [...part.map(statedIn), ...part.map(pickedIn)].find(Boolean) ?? openingOf(part);
  if (PLACEHOLDER.test(outcome)) return { outcome: '', rationale: '' };
  return { outcome: oneLine(outcome, LONGEST_TEXT), rationale: oneLine(rationale, LONGEST_TEXT) };
}
