// Whether a list holds a question's answers, and how many of them the user gives.
import { wordsIn } from '../../util/text';
import { doubt } from './doubt';
import type { Offer } from './offers';
import type { Passage } from './passages';
import { plain, withoutCode } from './wording';

export type Way = 'one' | 'several' | 'rank';

const MANY = '(?:multiple|several|more than one|one or more)';
const PICK = '(?:choose|pick|select|tick|check)';
const PICKS = '(?: (?:answers|choices|options|picks|selections))?';
const SEVERAL = new RegExp(
  [
    '(?:all|any) that apply|[(（]可?多选|複数選択可',
    `(?:^|[.?,;:([—] ?|- |\\byou (?:can|may) |\\bfeel free to |\\bplease )${PICK} (?:as many\\b|one or more\\b|(?:${MANY}|any|all)${PICKS}(?:$|[.,:?!)\\]]| if | of the))`,
    `(?:^|[.?,;([] ?)(?:multi-?select|${MANY}${PICKS}(?: is| are)? (?:ok|okay|fine|allowed|possible|welcome))(?:$|[.:!)\\]])`,
    `[([](?:one or more|multiple (?:answers|selections)|${PICK} (?:all|any(?! one)|${MANY}))[^()[\\]]{0,20}[)\\]]`,
  ].join('|'),
  'i',
);
const RANK =
  /(?:^|[.?:(] ?|\b(?:please|you) )(?:(?:rank|prioriti[sz]e) (?:these|them|the (?:following|options))\b|rank (?:by|in|from)\b)|\b(?:these|them|the following) (?:in order of|by) (?:priority|preference|importance)/i;
/** Near to those two, as in "Pick up to two", or "In which order?", whose options may each be an order. */
const OTHER_WAY = new RegExp(
  `\\b${PICK} (?:${MANY}|up to|at (?:least|most)|(?:the |your )?top|two|three)\\b|[(?] ?(?:${MANY}|multi)\\b|\\b(?:what|which|priority) order\\b|(?:^|[.?:(] ?|\\b(?:please|you) )(?:rank|(?:order|sort) the)`,
  'i',
);

const YES_OR_NO = /^(?:yes|no)(?:$|[.,:;!]| [-–—(])/i;
const OPEN =
  /(?:^|[.,:;–—-] )(?:(?:and|so|in|on|at|to|for|by|with) )?(?:which|what|where|who|how)\b|^when (?:should|do|does|is|will)\b|\b(?:which|what) \w+\?|\b(?:preferred|preference|prefer\?)/i;
const CLOSED =
  /(?:^|[.,:;–—-] )(?:should|shall|do|does|did|is|are|can|could|will|would|must|may|have|has|any|want|ready|use|add|keep|drop|delete|remove|proceed)\b|\b(?:ok|okay|good|right|correct|fine|agreed?|the|this|these)\b/i;
const POINTING = /\b(?:these|the following|below|(?:this|the|my) plan|steps)\b/i;
const REMARK =
  /^(?:(?:pros?|cons?|risks?|benefits?|(?:up|down)sides?|today|step \d)[:：]|e\.g\.|currently\b|for example\b)/i;
const STATEMENT = /^(?:(?!that |which |who |if |when )[^\s,:(]+ ){1,4}(?:is|are|was|were|has|have|had)\b/i;
const ASKS_FOR_VALUES =
  /\bwhat are (?:the|your|our|its|their)\b|\b(?:for|of) each(?: of\b|[?:])|^(?:please )?(?:provide|specify|give|describe|list|confirm)\b/i;
const NAMES_A_VALUE = /^(?:max|min)(?:imum)? |^number of |\b(?:name|size|limit|length|count|timeout|path|url|port)$/i;

/** `texts` are the question and the words around its options. */
export function wayOf(asking: Passage, texts: string[]): Way {
  const words = texts.map((text) => plain(withoutCode(text)));
  const [isRanked, isSeveral] = [RANK, SEVERAL].map((way) => words.some((text) => way.test(text)));
  if (isRanked !== isSeveral) return isRanked ? 'rank' : 'several';
  if (isRanked || words.some((text) => OTHER_WAY.test(text))) throw doubt(asking, 'may take more than one answer');
  return 'one';
}

/** Whether the question itself names each option, as "Tabs or spaces?" does. */
function isSpelledOut(problem: string, offers: Offer[]): boolean {
  const asked = new Set(wordsIn(problem));
  return asked.has('or') && offers.every(({ label }) => asked.has(wordsIn(label)[0] ?? ''));
}

/** Facts, steps and the parts of a question are listed just as options are. */
export function refuseNonAnswers(problem: string, offers: Offer[], isAnnounced: boolean): void {
  const [first] = offers;
  const some = (pattern: RegExp): boolean => offers.some(({ label }) => pattern.test(label));
  if (!first || isAnnounced || offers.some(({ isMarked }) => isMarked)) return;
  if (offers.filter(({ label }) => YES_OR_NO.test(label)).length > 1) return;
  const areValues = !/\b(?:which|by)\b/i.test(problem) && offers.every(({ label }) => NAMES_A_VALUE.test(label));
  if (areValues || ASKS_FOR_VALUES.test(problem))
    throw doubt(first.at, 'starts a list in which each item may be a second question');
  const isClosed = /\?/.test(problem) && CLOSED.test(problem) && !OPEN.test(problem);
  // Letters say that these are options, unless the question asks for approval of them.
  const isDoubtful = /^[a-z]/.test(first.key ?? '')
    ? isClosed && POINTING.test(problem)
    : (isClosed && !isSpelledOut(problem, offers)) || (some(STATEMENT) && !/\bhappens?\b/.test(problem));
  if (isDoubtful || offers.some(({ text }) => REMARK.test(text)))
    throw doubt(first.at, 'starts a list that may or may not be the options');
}
