// Claude Code's Stop hook: a clarify block at the end of a turn is answered in the panel, and the turn goes on.
import { parseClarify } from '../../core/clarify';
import { allFeedback } from '../../core/listResult';
import { askerOfCall } from '../../operations/asker';
import { CLARIFY_TOPIC, listOfBlock } from '../../operations/clarify';
import { askWithin } from '../../operations/lists/ask';
import { sentTopics, type SentList } from '../../operations/lists/topics';
import type { Caller } from '../../operations/operation';
import type { JsonObject } from '../../util/json';
import type { HookCall } from './job';
import { waitInPanel, type PanelResult } from './panelWait';
import { answerPhrase } from './sentences';

function nextMessage(result: PanelResult): string | undefined {
  // Another asker that names the list can add topics to it.
  const answer = result.answers.find(({ id }) => id === CLARIFY_TOPIC);
  const note =
    result.feedback &&
    allFeedback(result)
      .map(({ text }) => text)
      .join('\n');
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
  const topics = sentTopics(caller.store.root, listOfBlock(found.block));
  const sent: SentList = { origin: 'clarify', asker: askerOfCall(caller), topics };
  return waitInPanel(call, caller, {
    stay: 'whileEditorIsOpen',
    resumable: false,
    titles: topics.map(({ question }) => question.title),
    prepare: () => ({ open: (transaction, at) => ({ list: askWithin(transaction, sent, { at, via: 'agent' }).id }) }),
    reply({ outcome, takeUnheard }) {
      const reason = outcome && nextMessage(outcome);
      return reason ? { decision: 'block', reason: [...takeUnheard(), reason].join('\n') } : undefined;
    },
  });
}
