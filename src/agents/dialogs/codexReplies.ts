// The answer to one of Codex's async questions comes as a prompt, which names the call and leaves out the options.
import { open } from 'node:fs/promises';
import { unlessItFails } from '../../util/fs';
import type { JsonObject } from '../../util/json';
import { fieldsOf, listOf, textOf } from '../../util/lenient';
import { ASYNC_TOOL, REPLY_TAG } from '../hosts/codex';
import { fieldsInText } from './hostQuestions';

/** The whole prompt, so that one which only quotes a reply answers nothing. */
const REPLIES = new RegExp(`^${REPLY_TAG}(.*)</${REPLY_TAG.slice(1)}\\s*$`, 's');

function itemsInText(text: unknown): unknown[] {
  return listOf(unlessItFails((): unknown => JSON.parse(String(text))));
}

async function questionsOfCall(transcript: string, call: string): Promise<unknown[]> {
  let questions: unknown;
  for await (const line of (await open(transcript)).readLines()) {
    const item = line.includes(call) ? fieldsOf(fieldsInText(line).payload) : {};
    if (item.call_id === call && item.name === ASYNC_TOOL) ({ questions } = fieldsInText(item.arguments));
  }
  return listOf(questions);
}

/** Each reply in a prompt, as the event after a dialog with that one question. */
export async function repliesIn(event: JsonObject): Promise<JsonObject[]> {
  const replies = itemsInText(REPLIES.exec(String(event.prompt))?.[1]).map(fieldsOf);
  return Promise.all(
    replies.map(async ({ answer, question, questionItemId }) => {
      const [, call, index] = itemsInText(questionItemId);
      // A session can run without a transcript. The record then has the answer as the user's own words.
      const asked = await questionsOfCall(String(event.transcript_path), String(call)).catch(() => []);
      return {
        ...event,
        tool_name: ASYNC_TOOL,
        tool_use_id: textOf(questionItemId),
        tool_input: { questions: [asked[Number(index)] ?? { title: question }] },
        reply: answer,
      };
    }),
  );
}
