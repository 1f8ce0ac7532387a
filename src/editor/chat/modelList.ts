// Has the user's model find the questions in a text.
import * as vscode from 'vscode';
import type { CollectInput, Topic } from '../../core/api';
import { findOption, optionOfSuggestion } from '../../core/option';
import { collectDecisions } from '../../operations/collectDecisions';
import { topicIds } from '../../operations/readQuestions';
import { checkedInput } from '../../operations/run';
import { invalid, messageOf } from '../../util/errors';
import { isObject, parseJson } from '../../util/json';
import { fieldsOf, listOf } from '../../util/lenient';
import { replyOf } from './model';
import { COLLECT_INSTRUCTIONS } from './prompts';

/** The model gets no second try, so a slip that costs no question is mended. The user can always type. */
function repairedTopic(topic: Topic, id: string): Topic {
  const options = topic.suggestions.map(optionOfSuggestion);
  const recommendation = findOption(options, topic.recommendation ?? '')?.key;
  return { ...topic, id, recommendation, allowCustom: undefined, files: undefined };
}

/** Only the topics are taken, so that a model can neither answer them nor change another list. */
function readReply(reply: string): CollectInput {
  const parsed = parseJson(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
  const topics = listOf(fieldsOf(parsed).decisions).filter(isObject);
  if (topics.length === 0) throw invalid('it holds no question');
  const sent = topics.map((topic) => ({ choices: [], ...topic, id: 'topic' }));
  const { decisions } = checkedInput(collectDecisions, { decisions: sent }) as CollectInput;
  const ids = topicIds(decisions.map(({ problem }) => problem));
  return { decisions: decisions.map((topic, index) => repairedTopic(topic, ids[index] ?? '')) };
}

export async function listByModel(
  text: string,
  model: vscode.LanguageModelChat | undefined,
  token: vscode.CancellationToken,
): Promise<CollectInput> {
  const Message = vscode.LanguageModelChatMessage;
  let reply = '';
  for await (const chunk of replyOf(model, [Message.User(COLLECT_INSTRUCTIONS), Message.User(text)], token))
    reply += chunk;
  try {
    return readReply(reply);
  } catch (error) {
    const cause = reply.includes('{') ? messageOf(error).replace(/\.$/, '') : 'it holds no JSON';
    throw invalid(`The model's reply is no usable list (${cause}). Try again, or number the questions.`);
  }
}
