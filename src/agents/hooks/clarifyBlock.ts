// Claude Code's Stop hook: a clarify block at the end of a turn is answered in the panel, and the turn goes on.
import { parseClarify } from '../../core/clarify';
import { askClarification, CLARIFY_TOPIC } from '../../operations/clarify';
import type { Caller } from '../../operations/operation';
import type { JsonObject } from '../../util/json';
import type { HookCall } from './job';
import { waitInPanel, type PanelResult } from './panelWait';
import { answerPhrase } from './sentences';

function nextMessage({ answers, earlierFeedback = [], feedback }: PanelResult): string | undefined {
  // Another asker that names the list can add topics to it.
  const answer = answers.find(({ id }) => id === CLARIFY_TOPIC);
  const note = feedback && [...earlierFeedback, feedback].map(({ text }) => text).join('\n');
  if (answer) {
    const remark = note ? `\nTheir note, which is not an answer: ${note}` : '';
    return `Your question was answered in the Decision Panel: ${answerPhrase(answer.label, answer)}${remark}\nGo on with that.`;
  }
  return (
    note &&
    `The user wants to discuss your question before answering. Their note is not an answer: ${note}\nRespond to it, and let them reply.`
  );
}

/** Whatever is not answered here stays on screen as text, and the user replies in the terminal. */
export async function answerBlock(call: HookCall, caller: Caller): Promise<JsonObject | undefined> {
  const [found, ...others] = parseClarify(String(call.event.last_assistant_message)).filter(
    ({ kind }) => kind !== 'text',
  );
  if (found?.kind !== 'block' || others.length > 0) return undefined;
  const open = (): Promise<string> => askClarification(found.block, caller);
  const replies = (result?: PanelResult): boolean => Boolean(result && nextMessage(result));
  const { outcome, unheard } = await waitInPanel(call, caller, { open, resumable: false, replies });
  const reason = outcome && nextMessage(outcome);
  return reason ? { decision: 'block', reason: [...unheard, reason].join('\n') } : undefined;
}
