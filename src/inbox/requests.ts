// Carries out what the user asks of the inbox. Each function returns what to tell them.
import { DecisionError } from '../core/errors';
import type { TopicState } from '../core/list';
import {
  acceptRecommendations,
  changeAnswer,
  confirmAnswer,
  recordAfterAll,
  setAside,
} from '../operations/actions/answers';
import { continueList, declineOffer, discussTopic, handBack, pauseList } from '../operations/actions/lists';
import type { Answered } from '../operations/closing';
import type { Caller } from '../operations/operation';
import type { Notice } from '../protocol/panel';
import type { InboxRequest } from '../protocol/panelMessages';
import { invalid } from '../util/errors';
import { oneLine, plural } from '../util/text';
import type { Inbox } from './inbox';
import { keyOf, type InboxList } from './list';
import { overviewRows } from './offering';
import { isAllRecommended, overviewOf } from './overview';
import { askerOf, offerText } from './sentences';
import { summarised } from './state';

type Request<Type> = Extract<InboxRequest, { type: Type }>;

interface OnList {
  inbox: Inbox;
  list: InboxList;
  person: Caller;
}

export async function listNamed(inbox: Inbox, key: string): Promise<InboxList> {
  const { inHand } = inbox.state;
  const list = key === inHand?.key ? inHand : await inbox.find(key);
  if (!list) throw new DecisionError('not_found', 'That list is no longer in the project.');
  return list;
}

function requireTopic({ topics }: InboxList, decisionId: string): TopicState {
  const topic = topics.find((candidate) => candidate.decisionId === decisionId);
  if (!topic) throw invalid('That question is no longer in this list.');
  return topic;
}

export async function carryOut(inbox: Inbox, request: InboxRequest): Promise<Notice | void> {
  if (request.type === 'step' || request.type === 'next') return inbox.apply(request);
  const list = await listNamed(inbox, request.list);
  if (request.type === 'show') return inbox.take(list, request.topic, request.changing);
  if (request.type === 'cancelChange') {
    inbox.setDraft(list.project.root, request.id, undefined);
    return inbox.take(list, requireTopic(list, request.id).id);
  }
  const person = inbox.around.personAt(list.project);
  const target = { inbox, list, person };
  switch (request.type) {
    case 'confirm':
      return confirm(target, request);
    case 'acceptAll':
      return acceptAll(target, request);
    case 'discuss':
      return sendNote(target, request);
    case 'offer':
      return settleOffer(target, request);
    case 'setAside':
      await setAside(person, requireTopic(list, request.id).decisionId, request.wording);
      await inbox.readAfter('dealtWith');
      return { tone: 'done', text: 'Set aside. The agent is told that this is not consent.' };
    case 'putOnRecord':
      return putOnRecord(target, request);
    case 'pause':
      await pauseList(person, list.record.id);
      return inbox.readAfter('wrote');
    case 'continue':
      await continueList(person, list.record.id);
      return inbox.readAfter('continued');
    case 'handBack':
      await handBack(person, list.record.id);
      await inbox.readAfter('handedBack');
      return { tone: 'done', text: `Handed back. ${askerOf(list) ?? 'The agent'} now asks in its own dialog.` };
  }
}

async function confirm(target: OnList, request: Request<'confirm'>): Promise<Notice> {
  const { inbox, list, person } = target;
  const { id, wording, closedAt, changing, picks, text, rationale, standing } = request;
  const reply = { picks, text, rationale, standing };
  // Only a page that showed the topic as closed asks for a change. Any other loses to an answer that came first.
  const isChange = requireTopic(list, id).state !== 'open' && changing === true;
  const answered = await (isChange
    ? changeAnswer(person, { id, listId: list.record.id, closedAt, ...reply })
    : confirmAnswer(person, { id, wording }, reply));
  const note = inbox.state.drafts[keyOf(list.project.root, id)]?.note?.trim();
  inbox.setDraft(list.project.root, id, undefined);
  const sentences = [
    `${answered.packet.standing ? 'Saved as a rule' : 'Saved'}: ${oneLine(answered.packet.answer?.label ?? '', 80)}`,
    answered.packet.id !== id && 'It replaces the earlier decision.',
    note && `Your note was not sent: ${oneLine(note, 200)}`,
  ];
  return receipt(target, [answered], sentences.filter(Boolean).join('. ').replace('.. ', '. '));
}

async function acceptAll(target: OnList, { shown }: Request<'acceptAll'>): Promise<Notice> {
  const { inbox, list, person } = target;
  const overview = overviewOf(overviewRows(inbox.state, list));
  const { answers, digest } = overview;
  if (digest !== shown) throw invalid('The list has changed since the preview, so nothing was accepted. Look again.');
  const answered = await acceptRecommendations(person, answers);
  for (const { id } of answers) inbox.setDraft(list.project.root, id, undefined);
  const what = isAllRecommended(overview) ? 'recommendation' : 'answer';
  return receipt(target, answered, `Accepted ${plural(answers.length, what)}.`);
}

async function putOnRecord({ inbox, list, person }: OnList, { id }: Request<'putOnRecord'>): Promise<Notice> {
  if (id !== undefined) await recordAfterAll(person, [requireTopic(list, id).decisionId]);
  else
    for (const { project, topics } of summarised({ ...inbox.state, inHand: list })) {
      const ids = topics.flatMap(({ packet }) => (packet?.answer && !packet.record ? packet.id : []));
      if (ids.length > 0) await recordAfterAll(inbox.around.personAt(project), ids);
    }
  await inbox.readAfter('wrote');
  const isOpen = id !== undefined && requireTopic(list, id).state === 'open';
  return { tone: 'done', text: isOpen ? 'Your answer will be on record.' : 'Put on record, in .paqad/decisions.' };
}

async function receipt({ inbox, list: { key } }: OnList, answers: Answered[], text: string): Promise<Notice> {
  await inbox.readAfter('dealtWith');
  const warning = answers.find((answered) => answered.warning !== undefined)?.warning;
  if (warning) return { tone: 'error', text: warning };
  return { tone: 'done', text, list: key === inbox.state.inHand?.key ? undefined : key };
}

async function sendNote({ inbox, list, person }: OnList, { id, note }: Request<'discuss'>): Promise<Notice> {
  const { project, record, waiter = list.sleeper } = list;
  const { packet } = requireTopic(list, id);
  await discussTopic(person, record.id, id, note);
  const draft = inbox.state.drafts[keyOf(project.root, id)];
  inbox.setDraft(project.root, id, draft && { ...draft, discussing: false, note: '' });
  await inbox.readAfter('wrote');
  // An asker between two waits has yet to fetch it.
  const fate = waiter?.until === undefined ? 'went to' : 'is saved for';
  if (waiter || !packet)
    return {
      tone: 'done',
      text: `Your note ${fate} ${askerOf(list) ?? 'the agent'}. Its reply comes here, or in its own chat.`,
    };
  const place = await inbox.around.handOverNote({ project, listId: record.id, packet }, note.trim());
  const where = {
    chat: 'in the chat, ready to send',
    clipboard: 'copied. Paste it to your agent',
    nowhere: `saved. Tell your agent to call wait_for_decisions with id "${record.id}"`,
  }[place];
  return { tone: 'info', untilAgentComes: true, text: `Nobody is waiting, so your note is ${where}.` };
}

async function settleOffer({ inbox, list, person }: OnList, { topic, shown, accept }: Request<'offer'>): Promise<void> {
  const { record, topics } = list;
  const offer = record.offers.find((candidate) => candidate.topic === topic);
  const packet = topics.find((candidate) => candidate.id === topic)?.packet;
  if (!offer || !packet || offerText(packet, offer) !== shown)
    throw invalid('The agent has reported something else meanwhile. Nothing was changed.');
  if (accept) await changeAnswer(person, { id: packet.id, listId: record.id, picks: offer.picks, text: offer.text });
  else await declineOffer(person, record.id, topic);
  await inbox.readAfter('dealtWith');
}
