// Carries out what the user asks for on the page.
import * as vscode from 'vscode';
import { DecisionError } from '../../core/errors';
import type { TopicState } from '../../core/list';
import { acceptRecommendations, changeAnswer, confirmAnswer, setAside } from '../../operations/actions/answers';
import { continueList, declineOffer, discussTopic, handBack, pauseList } from '../../operations/actions/lists';
import type { Answered } from '../../operations/closing';
import type { Notice, PanelCommand, PanelRequest } from '../../protocol/panel';
import { invalid } from '../../util/errors';
import { oneLine, plural } from '../../util/text';
import { handOverDiscussion, handOverMessage } from '../chat/handOver';
import { personAt } from '../commands';
import { openFileLink } from '../fileLinks';
import type { Problems } from '../problems';
import type { Drafts } from './drafts';
import type { Entry } from './queue';
import type { Sample } from './sample';
import type { Session } from './session';
import { askerOf, handOverText, offerText } from './wording';

type Request<Type> = Extract<PanelRequest, { type: Type }>;
type ListRequest = Extract<PanelRequest, { list: string }>;

function topicOf({ topics }: Entry, decisionId: string): TopicState {
  const topic = topics.find((candidate) => candidate.decisionId === decisionId);
  if (!topic) throw invalid('That question is no longer in this list.');
  return topic;
}

export class Requests {
  constructor(
    private readonly session: Session,
    private readonly drafts: Drafts,
    private readonly problems: Problems,
    private readonly sample: Sample,
  ) {}

  /** Returns what to tell the user. */
  async handle(request: PanelRequest): Promise<Notice | void> {
    const { session } = this;
    switch (request.type) {
      case 'step':
        return session.step(request.by);
      case 'next':
        return session.take(session.queue.find((entry) => entry === session.entry) ?? session.queue[0]);
      case 'openProblem':
        return this.problems.open(request.key);
      case 'command':
        return this.command(request.command);
      default: {
        const entry = request.list === session.entry?.key ? session.entry : await session.find(request.list);
        if (!entry) throw new DecisionError('not_found', 'That list is no longer in the project.');
        return this.onList(entry, request);
      }
    }
  }

  private async onList(entry: Entry, request: ListRequest): Promise<Notice | void> {
    const { session } = this;
    const { project, record } = entry;
    switch (request.type) {
      case 'show':
        return session.take(entry, request.topic, request.changing);
      case 'openFile':
        return openFileLink(project, request.link);
      case 'openDecision':
        return void vscode.commands.executeCommand('decisionPanel.openDecision', {
          root: project.root,
          id: request.id,
        });
      case 'confirm':
        return this.confirm(entry, request);
      case 'acceptAll':
        return this.acceptAll(entry, request);
      case 'discuss':
        return this.discuss(entry, request);
      case 'offer':
        return this.settleOffer(entry, request);
      case 'setAside':
        await setAside(personAt(project), topicOf(entry, request.id).decisionId);
        await session.advance();
        return { tone: 'done', text: 'Set aside. The agent is told that this is not consent.' };
      case 'pause':
        await pauseList(personAt(project), record.id);
        return session.load();
      case 'continue':
        await continueList(personAt(project), record.id);
        await session.load();
        session.take(session.entry);
        if (session.cursor) session.cursor.continued = true;
        return;
      case 'handBack':
        await handBack(personAt(project), record.id);
        await session.load();
        session.take(session.queue[0]);
        return { tone: 'done', text: `Handed back. ${askerOf(entry) ?? 'The agent'} now asks in its own dialog.` };
    }
  }

  private async confirm(entry: Entry, request: Request<'confirm'>): Promise<Notice> {
    const { id, wording, closedAt, picks, text, rationale } = request;
    const person = personAt(entry.project);
    const reply = { picks, text, rationale };
    // Only a page that showed the topic as closed asks for a change. Any other loses to an answer that came first.
    const isChange = topicOf(entry, id).state !== 'open' && this.session.cursor?.changing === true;
    const answered = await (isChange
      ? changeAnswer(person, { id, listId: entry.record.id, closedAt, ...reply })
      : confirmAnswer(person, { id, wording }, reply));
    this.drafts.set(entry.project.root, id, undefined);
    await this.session.advance();
    const replaced = answered.packet.id === id ? '' : ' It replaces the earlier decision.';
    return this.receipt(
      entry,
      [answered],
      `Saved: ${oneLine(answered.packet.answer?.label ?? '', 80)}${replaced && `.${replaced}`}`,
    );
  }

  private async acceptAll(entry: Entry, { shown }: Request<'acceptAll'>): Promise<Notice> {
    for (const { id } of shown) topicOf(entry, id);
    const answers = await acceptRecommendations(personAt(entry.project), shown);
    await this.session.advance();
    return this.receipt(entry, answers, `Accepted ${plural(answers.length, 'recommendation')}.`);
  }

  private receipt({ key }: Entry, answers: Answered[], text: string): Notice {
    const warning = answers.find((answered) => answered.warning !== undefined)?.warning;
    return warning
      ? { tone: 'error', text: warning }
      : { tone: 'done', text, list: key === this.session.entry?.key ? undefined : key };
  }

  private async discuss(entry: Entry, { id, note }: Request<'discuss'>): Promise<Notice> {
    const { project, record, waiter } = entry;
    const { packet } = topicOf(entry, id);
    await discussTopic(personAt(project), record.id, id, note);
    const draft = this.drafts.get(project.root, id);
    this.drafts.set(project.root, id, draft && { ...draft, discussing: false, note: '' });
    await this.session.load();
    if (waiter || !packet)
      return { tone: 'done', text: `Your note went to ${askerOf(entry) ?? 'the agent'}. Talk it over there.` };
    const inChat = (await handOverDiscussion({ project, listId: record.id, packet }, note.trim())) === 'chat';
    return {
      tone: 'info',
      text: `Nobody is waiting, so your note is ${inChat ? 'in the chat, ready to send' : 'copied. Paste it to your agent'}.`,
    };
  }

  private async settleOffer(
    { project, record, topics }: Entry,
    { topic, shown, accept }: Request<'offer'>,
  ): Promise<void> {
    const offer = record.offers.find((candidate) => candidate.topic === topic);
    const packet = topics.find((candidate) => candidate.id === topic)?.packet;
    if (!offer || !packet || offerText(packet, offer) !== shown)
      throw invalid('The agent has reported something else meanwhile. Nothing was changed.');
    if (accept)
      await changeAnswer(personAt(project), { id: packet.id, listId: record.id, picks: offer.picks, text: offer.text });
    else await declineOffer(personAt(project), record.id, topic);
    await this.session.advance();
  }

  async startSample(): Promise<void> {
    const key = await this.sample.start();
    await this.session.load();
    this.session.take(await this.session.find(key));
  }

  private async command(command: PanelCommand): Promise<Notice | void> {
    const { entry } = this.session;
    // These may open a dialog, which the panel must not wait for.
    const start = (id: string, ...args: unknown[]): void => void vscode.commands.executeCommand(id, ...args);
    switch (command) {
      case 'sample':
        return this.startSample();
      case 'connectAgent':
        return start('decisionPanel.connectAgent');
      case 'trust':
        return start('workbench.trust.manage');
      case 'stage':
        return start('decisionPanel.stageDecisions', { root: entry?.project.root });
      case 'showRecord': {
        const packet = entry?.topics.find(({ state }) => state === 'answered')?.packet;
        return entry && packet && start('vscode.open', vscode.Uri.file(entry.project.store.path(packet.file)));
      }
      case 'chatHandOver':
      case 'copyHandOver':
        if (!entry) return;
        if (command === 'copyHandOver') await vscode.env.clipboard.writeText(handOverText(entry));
        else if ((await handOverMessage(handOverText(entry))) === 'chat') return;
        return { tone: 'done', text: 'Copied. Paste it to your agent.' };
    }
  }
}
