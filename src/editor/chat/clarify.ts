// /clarify: the model asks with a block, the user clicks, and the choice is their next message.
import type * as vscode from 'vscode';
import { ClarifyParser, type ClarifyBlock, type Segment } from '../../core/clarify';
import { findOption } from '../../core/option';
import type { Packet } from '../../core/packet';
import { continueList } from '../../operations/actions/lists';
import { askClarification } from '../../operations/clarify';
import { waitForList } from '../../operations/lists/wait';
import type { Caller } from '../../operations/operation';
import { resolveDecision } from '../../operations/resolveDecision';
import { runOperation } from '../../operations/run';
import { withdrawDecision } from '../../operations/withdrawDecision';
import { requireList } from '../../store/lists';
import { findPacket } from '../../store/packets';
import { invalid } from '../../util/errors';
import { escapeMarkdown } from '../../util/text';
import { requireTrust } from '../commands';
import type { Project } from '../projects';
import type { Services } from '../services';
import { offerChoices } from './choices';
import { asChatInput, handOverMessage, MENTION, sendToChat } from './handOver';
import { replyOf } from './model';
import { CLARIFY_INSTRUCTIONS } from './prompts';
import { literal, messagesFor, promptOf, sinceLastCommand, threadOf, type Thread, type Turn } from './turn';

function askerAt({ store }: Project): Caller {
  return { store, via: 'agent', askedBy: MENTION };
}

function packetOf({ store }: Project, id: string | undefined): Packet | undefined {
  return id === undefined ? undefined : findPacket(store.peek(), id)?.value;
}

function replyMessage(reply: string): string {
  return `${MENTION} ${asChatInput(reply)}`;
}

/** Shows the reply as it streams, and returns it with its first block, which is not shown. */
async function streamReply(
  { stream }: Turn,
  chunks: AsyncIterable<string>,
): Promise<{ said: string; block?: ClarifyBlock }> {
  const parser = new ClarifyParser();
  let said = '';
  let block: ClarifyBlock | undefined;
  const show = (segment: Segment): void => {
    if (segment.kind === 'text') stream.markdown(segment.text);
    else if (segment.kind === 'block' && !block) block = segment.block;
    else stream.markdown(`\n\n${escapeMarkdown(segment.text).trim().replaceAll('\n', '  \n')}\n\n`);
  };
  try {
    for await (const chunk of chunks) {
      said += chunk;
      parser.push(chunk).forEach(show);
    }
  } catch (error) {
    // A whole question is worth asking, whatever became of the words after it.
    if (!block) throw error;
  } finally {
    parser.end().forEach(show);
  }
  return { said, block };
}

export class Clarifier implements vscode.Disposable {
  /** The chat waits for each open question, since the panel shows it too. By decision id. */
  private readonly waits: Map<string, AbortController> = new Map();

  constructor(private readonly services: Services) {}

  async respond(turn: Turn, thread?: Thread): Promise<Thread> {
    requireTrust();
    const { projects } = this.services;
    const project = (thread && projects.at(thread.root)) ?? projects.active();
    const prompt = promptOf(turn.request);
    if (prompt === '') throw invalid('Write your request after /clarify.');
    const earlier = await this.settle(project, packetOf(project, thread?.decisionId), prompt);
    const answer = earlier?.answer?.label;
    const message =
      answer === undefined || answer === prompt ? prompt : `${prompt}\n\n(My answer on record: ${answer})`;

    const messages = await messagesFor(turn, CLARIFY_INSTRUCTIONS, message);
    const { said, block } = await streamReply(turn, replyOf(turn.request.model, messages, turn.token));
    const stillOpen = earlier?.state === 'open' ? earlier : undefined;
    const packet = block && !turn.token.isCancellationRequested ? await this.ask(project, block, stillOpen) : stillOpen;
    if (packet?.state === 'open') this.offer(turn, project, packet);
    else if (packet?.answer)
      turn.stream.markdown(`\n\n**${literal(packet.title)}** You have answered: ${literal(packet.answer.label)}`);
    else offerRequest(turn, project);
    return { command: 'clarify', root: project.root, decisionId: packet?.id, said };
  }

  /** A typed message that names an option answers the question. Any extension can send one, so it counts as relayed. */
  private async settle(project: Project, packet: Packet | undefined, prompt: string): Promise<Packet | undefined> {
    const option = packet?.state === 'open' ? findOption(packet.options, prompt) : undefined;
    if (!packet || !option) return packet;
    this.stopWaiting(packet);
    await runOperation(resolveDecision, { id: packet.id, chosen: option.key }, askerAt(project));
    await waitForList(packet.id, { ...askerAt(project), waitSeconds: 0 });
    return packetOf(project, packet.id);
  }

  private async ask(project: Project, block: ClarifyBlock, replaced: Packet | undefined): Promise<Packet | undefined> {
    const listId = await askClarification(block, askerAt(project));
    const packet = await project.store.read((files) => requireList(files, listId).topics[0]?.packet);
    // An open question that nobody will return to would sit in the panel for ever.
    if (replaced && replaced.id !== packet?.id && packetOf(project, replaced.id)?.state === 'open') {
      this.stopWaiting(replaced);
      const reason = 'The conversation moved on to another question.';
      await runOperation(withdrawDecision, { id: replaced.id, reason }, askerAt(project));
    }
    return packet;
  }

  private offer(turn: Turn, project: Project, packet: Packet): void {
    turn.stream.markdown(`\n\n**${literal(packet.title)}**`);
    offerChoices(turn, {
      project,
      packet,
      onChoice: async (record) => {
        this.stopWaiting(packet);
        await record();
        const { reply = '' } = await waitForList(packet.id, { ...askerAt(project), waitSeconds: 0 });
        await sendToChat(replyMessage(reply));
      },
    });
    this.waitForPanel(project, packet).catch((error: unknown) =>
      this.services.log.error('Waiting for an answer:', error),
    );
  }

  /** An answer from the panel is pre-filled and not sent, because the chat may show another conversation by now. */
  private async waitForPanel(project: Project, packet: Packet): Promise<void> {
    this.stopWaiting(packet);
    const wait = new AbortController();
    this.waits.set(packet.id, wait);
    // The user has written again, which ends a pause from the panel.
    await continueList(askerAt(project), packet.id);
    const { answers, feedback } = await waitForList(packet.id, { ...askerAt(project), signal: wait.signal });
    if (wait.signal.aborted) return;
    this.waits.delete(packet.id);
    if (answers[0]?.via === 'panel') await handOverMessage(replyMessage(answers[0].label));
    else if (feedback) await handOverMessage(replyMessage(feedback.text));
  }

  private stopWaiting({ id }: Packet): void {
    this.waits.get(id)?.abort();
    this.waits.delete(id);
  }

  dispose(): void {
    for (const wait of this.waits.values()) wait.abort();
  }
}

/** @decisions cannot edit code, so the sharpened request is offered for an agent that can. */
function offerRequest({ history, request, stream, buttons }: Turn, project: Project): void {
  const turns = request.command ? [] : sinceLastCommand(history);
  const ids = new Set(turns.map((turn) => threadOf(turn)?.decisionId));
  const decided = [...ids].flatMap((id) => {
    const packet = packetOf(project, id);
    return packet?.answer ? asChatInput(`${packet.title} ${packet.answer.label}`) : [];
  });
  const [first] = turns;
  if (!first || !('prompt' in first) || decided.length === 0) return;
  const message = [promptOf(first), '', ...decided].join('\n');
  stream.button(buttons.create('Give the request to an agent', async () => void (await handOverMessage(message))));
}
