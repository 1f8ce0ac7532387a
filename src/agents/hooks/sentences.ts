// How every hook words what the user said, so that none drops a reason or credits a relay to the user.
import type { ListAnswer } from '../../core/api';

type Grounds = Partial<Pick<ListAnswer, 'rationale' | 'via'>>;
type Quote = (text: string) => string;

function relayMark({ via }: Grounds): string {
  return via === 'agent' ? '(Relayed by an agent.)' : '';
}

function joined(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** What goes with an answer that has a field of its own. */
export function answerNotes(grounds: Grounds): string {
  return joined(grounds.rationale, relayMark(grounds));
}

export function answerPhrase(text: string, grounds: Grounds, quote: Quote = JSON.stringify): string {
  return joined(quote(text) + (grounds.rationale ? `, noting ${quote(grounds.rationale)}` : ''), relayMark(grounds));
}

/** With its header, since one sentence may be asked about several things. */
export function questionPhrase(sentence: string, header: string | undefined): string {
  return joined(JSON.stringify(sentence), header && `(header ${JSON.stringify(header)})`);
}

export function noteLine(question: string, text: string): string {
  return `The user's note on ${question}, which is not an answer: ${JSON.stringify(text)}`;
}
