// A decision in one line, for an agent that did not ask it.
import type { Packet } from '../../core/packet';
import { particularsOf } from '../../core/particulars';
import { isRule } from '../../core/rule';
import { closedDay } from '../../review/facts';
import { idOfKey } from '../../store/closed/keys';
import { oneLine } from '../../util/text';
import { answerPhrase } from '../hooks/sentences';

/** It must fit into a hook's text beside the heading and the count. */
const LONGEST_LINE = 850;
const LENGTHS = [Infinity, 400, 200, 120, 60, 30];
/** A shorter question, such as "Ship it?", says too little without its context. */
const SHORT_QUESTION = 40;

function lineOf(packet: Packet, branch: string | undefined, length: number): string {
  const { id, title, answer, files } = packet;
  const { listTitle, label, context, answerDescription: meaning } = particularsOf(packet, Infinity);
  // Quoted and on one line, so that a packet's text cannot pass for ours.
  const quoted = (text: string, most: number = length): string => JSON.stringify(oneLine(text, Math.min(most, length)));
  const about = [listTitle, label, title.length < SHORT_QUESTION && context].filter(Boolean).join('; ');
  const reach = files.length > 0 ? quoted(files.join(', '), 100) : 'the whole project';
  const kind = isRule(packet) ? `Rule for ${reach}` : 'Decided';
  const origin = [oneLine(idOfKey(id), 40), closedDay(packet), branch && `on branch ${quoted(branch, 60)}`];
  const lead = `${kind} (${origin.filter(Boolean).join(', ')}): ${quoted(title)}${about && ` (about ${quoted(about, 100)})`}`;
  if (!answer) return lead;
  const texts = [title, answer.label, answer.rationale, meaning ?? ''];
  const isCut = length < Infinity && texts.some((text) => oneLine(text).length > length);
  return [
    `${lead} Answer: ${answerPhrase(answer.label, answer, quoted)}`,
    meaning && `That option was described as ${quoted(meaning)}`,
    isCut && 'This is cut short: search_decisions finds it by its id',
  ]
    .filter(Boolean)
    .join('. ')
    .concat('.');
}

export function entryText(packet: Packet, branch: string | undefined): string {
  let line = '';
  for (const length of LENGTHS) if ((line = lineOf(packet, branch, length)).length <= LONGEST_LINE) break;
  return line;
}
