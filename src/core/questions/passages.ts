// Names each line by how it starts, and joins the lines that were only wrapped.
import type { Line } from './lines';
import { after, ASKING_START, plain } from './wording';

/**
 * `named` is "Q1" or "Question 1", and `asking` is "Question:" with no number. `advice` recommends an answer, and
 * `hint` may. `slot` is the place for the answer, and `offer` announces the options.
 */
export type Role = 'named' | 'asking' | 'number' | 'letter' | 'advice' | 'hint' | 'slot' | 'offer' | 'bullet' | 'prose';

export interface Passage extends Line {
  role: Role;
  /** Its number or letter, in lower case. */
  key?: string;
  /** What follows its marker. */
  body: string;
}

const BULLET = /^(?:[-*+] |[•◦▪‣] ?)(?:\[ \] )?/;
const ORNAMENT = /^(?:\*\*|__|\*(?=\S))?(?:(?:\p{Extended_Pictographic}|\ufe0f|\u200d){1,8} ?)?(?:\*\*)?/u;
const BOLD = '(?:\\*\\*|__|\\*(?=[ :]))?';
const COLON = `${BOLD} ?[:：]${BOLD}`;
const DIGITS = '([\\d０-９]{1,3})';
const QUESTION = '(?:(?:clarif\\w{1,8}|open|follow-up) )?(?:question|decision|q|frage|pregunta|问题|問題|質問|질문)';
const ADVICE = '(?:my |our )?(?:recommend(?:ed|ation)|suggest(?:ed|ion)|推荐|建议)(?: answer| option| choice)?';

const STARTS: [Role, RegExp][] = Object.entries({
  named: `\\[?${QUESTION} ?#?${DIGITS}(?:\\.\\d{1,2}|[a-z])?(?: \\(?of \\d{1,3}\\)?| ?/ ?\\d{1,3})?(?:${BOLD} ?(?:[.):：．、）\\]–—·]|-(?= ))|\\*\\*|$)`,
  asking: `(?:${QUESTION}|what (?:we|I) need to know)${COLON}|question${BOLD}$`,
  number: `[(（]?${DIGITS}${BOLD}(?:\\\\?[.):](?!\\d)|[、．）：]|\\ufe0f?\\u20e3)`,
  letter: `option ([a-z\\d])(?:${BOLD} ?[.):：–—-]|\\*\\*|(?= \\()|$)|[(（[]?([a-zａ-ｚ])${BOLD}(?:[)）、．：]|\\](?= )|\\\\?[.:](?= |\\*\\*)| [-–—](?= ))`,
  advice: `${ADVICE}(?:${COLON}|${BOLD} [-–—] |${BOLD}$)`,
  hint: `default${COLON}|I(?:['’]d| would)? (?:recommend|suggest|go with|pick|choose|lean towards?) `,
  slot: `\\[answer\\](?:${COLON})?|(?:your )?(?:answer|choice)${COLON}`,
  offer: `(?:suggested |possible |your |the )?(?:options|choices|answers|alternatives|选项)(?:${COLON}|${BOLD}$)`,
}).map(([role, start]) => [role as Role, new RegExp(`^(?:${start})`, 'iu')]);

/** A marker that opens "**A. File**" leaves the bold to its label. */
function bodyAfter(text: string, length: number): string {
  return after(text, length).replace(/^(?:[-–—:：]|__) /, '');
}

function passageOf(line: Line): Passage {
  if (line.kind !== 'text' && line.kind !== 'heading') return { ...line, role: 'prose', body: '' };
  const text = line.text.replace(BULLET, '');
  const ornament = ORNAMENT.exec(text)?.[0] ?? '';
  const isArrow = ornament.includes('➡');
  for (const [role, start] of STARTS) {
    const match = isArrow && role !== 'advice' && role !== 'hint' ? null : start.exec(text.slice(ornament.length));
    // The bullet "C - fast" names a language.
    if (!match || (role === 'letter' && text !== line.text && /^. [-–—]/.test(text))) continue;
    const key = (match[1] ?? match[2])?.normalize('NFKC').toLowerCase();
    return { ...line, role: isArrow ? 'advice' : role, key, body: bodyAfter(text, ornament.length + match[0].length) };
  }
  if (isArrow) return { ...line, role: 'advice', body: after(text, ornament.length) };
  if (ornament.includes('❓')) return { ...line, role: 'asking', body: after(text, ornament.length) };
  return { ...line, role: text === line.text ? 'prose' : 'bullet', body: text };
}

/** Whether `next` goes on with the sentence in `last`, and is not the text below a title or an option. */
function wraps(last: Passage, next: Passage): boolean {
  if (last.kind !== 'text' || next.kind !== 'text' || next.role !== 'prose' || next.afterBlank) return false;
  if (last.quoted !== next.quoted || last.role === 'slot' || /[.?!:？。：]$/.test(plain(last.body))) return false;
  if (/^\p{Ll}/u.test(next.text) || /(?:,| (?:and|or|the|an?|of|to|in|for|with))$/.test(last.body)) return true;
  const isOption = last.role === 'letter' || last.role === 'bullet';
  return !last.body.endsWith('**') && (last.body.length >= 60 || (!isOption && ASKING_START.test(last.body)));
}

export function passagesOf(lines: Line[]): Passage[] {
  const passages: Passage[] = [];
  let last: Passage | undefined;
  for (const line of lines) {
    const passage = passageOf(line);
    const whole = passages.at(-1);
    // The text below a heading "Recommendation" is the recommendation.
    const isAnnounced =
      whole?.role === 'advice' && whole.body === '' && line.kind === 'text' && passage.role !== 'named';
    if (whole && last && (isAnnounced || wraps(last, passage))) {
      whole.source += `\n${line.source}`;
      whole.text += ` ${line.text}`;
      whole.body += whole.body ? ` ${line.text}` : line.text;
    } else passages.push({ ...passage });
    last = passage;
  }
  return passages;
}

/** A part of a line, as if it stood on the next. */
export function partOf(whole: Passage, text: string): Passage {
  const { number, indent, quoted } = whole;
  return passageOf({ kind: 'text', number, indent, quoted, afterBlank: true, source: text, text });
}

/** All its words, a table's too. */
export function wordsOf({ text, rows }: Passage): string {
  return rows?.map(({ cells }) => cells.join(' ')).join(' ') ?? text;
}
