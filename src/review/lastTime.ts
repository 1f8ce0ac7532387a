// What the user answered when they were last asked the same question. It is shown, and never applied.
import { labelsOf } from '../core/option';
import type { Packet } from '../core/packet';
import { ownContext } from '../core/question';
import type { Decided } from '../store/closed/decided';
import { stemOf, wordsOf } from './words';

/** "Ship it?" is the same question only if it is about the same thing. */
const TELLING_WORDS = 2;
const DIRECTION = /\b(from|into|before|after|over|than|instead of|off|on|to) +(?:the +|an? +)?/gi;
/** These tell "> 30" from "< 30", and C++ from C#. */
const SIGNS = /[<>=≤≥≠+#]|!(?==)/g;

export interface LastTime {
  decision: Packet;
  /** The keys of the asked question's options that were picked then. */
  picks: string[];
}

/** A word of direction is joined to the next one, since "to Redis" and "from Redis" are opposites. */
function gistOf({ title }: Packet): string[] {
  const joined = title.slice(0, 1000).replace(DIRECTION, '$1');
  return [...new Set(wordsOf(joined.toLowerCase()).map(stemOf))];
}

function signsOf({ title }: Packet): string | undefined {
  return title.match(SIGNS)?.join('');
}

function comparable(label: string): string {
  return label.toLowerCase().replace('(recommended)', '').trim();
}

function subjectOf(packet: Packet): string {
  return JSON.stringify([packet.collection?.title, packet.collection?.label, ownContext(packet), packet.files]);
}

function isSameQuestion(asked: Packet, earlier: Packet): boolean {
  const [gist, other] = [gistOf(asked), gistOf(earlier)];
  const hasOtherFiles =
    asked.files.length * earlier.files.length > 0 && !asked.files.some((file) => earlier.files.includes(file));
  if (hasOtherFiles || gist.toSorted().join() !== other.toSorted().join()) return false;
  if (signsOf(asked) !== signsOf(earlier)) return false;
  // "Does A call B?" and "Does B call A?" have the same words, and a yes means the opposite.
  if (!/^\W*(wh|how\b)/i.test(asked.title) && gist.join() !== other.join()) return false;
  return gist.length >= TELLING_WORDS || subjectOf(asked) === subjectOf(earlier);
}

/** A permission or a sign-off is given anew each time. */
export function lastTimeOf(decided: Decided, asked: Packet): LastTime | undefined {
  if ((asked.kind ?? 'question') !== 'question' || asked.rank) return undefined;
  const keys = new Map(asked.options.map(({ key, label }) => [comparable(label), key]));
  const decision = decided.decisions.find(
    (earlier) =>
      earlier.answer !== undefined &&
      earlier.options.some(({ label }) => keys.has(comparable(label))) &&
      (!earlier.collection || earlier.collection.id !== asked.collection?.id) &&
      isSameQuestion(asked, earlier) &&
      !decided.isReplaced(earlier),
  );
  if (!decision?.answer || decision.rank || decision.retired) return undefined;
  const { picks, typed } = decision.answer;
  const labels = [...labelsOf(decision.options, picks), ...(typed ? [typed] : [])];
  return { decision, picks: labels.flatMap((label) => keys.get(comparable(label)) ?? []) };
}
