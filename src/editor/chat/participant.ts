// What @decisions says and does.
import type * as vscode from 'vscode';
import { CodedError, messageOf } from '../../util/errors';
import type { Services } from '../services';
import { Clarifier } from './clarify';
import { Collector } from './collect';
import { discuss } from './discuss';
import { listPending } from './pending';
import { exchangesBefore, latestThread, type Thread } from './threads';
import { literal, type Turn } from './turn';
import { explainWhy } from './why';

const HELP = `Start with one of these:

- \`/clarify\` and a request: choose at its one fork before work starts
- \`/collect\` and pasted questions: answer them one by one in the panel
- \`/discuss\`: talk through the topic in the panel
- \`/pending\`: list what is open
- \`/why\` and a few words: search earlier decisions`;

export class Participant implements vscode.Disposable {
  readonly collector: Collector;
  private readonly clarifier: Clarifier;
  private readonly commands: Record<string, (turn: Turn, thread?: Thread) => Promise<Thread | void> | void> = {
    clarify: (turn, thread) => this.clarifier.respond(turn, thread),
    collect: (turn) => this.collector.respond(turn),
    discuss,
    pending: listPending,
    why: explainWhy,
  };

  constructor(services: Services) {
    this.clarifier = new Clarifier(services);
    this.collector = new Collector(services);
  }

  async respond({ history }: vscode.ChatContext, call: Omit<Turn, 'earlier'>): Promise<vscode.ChatResult> {
    try {
      const turn = { ...call, earlier: exchangesBefore(call.request, history) };
      const thread = latestThread(turn.earlier);
      const command = this.commands[turn.request.command ?? thread?.command ?? ''];
      if (command) return { metadata: { thread: await command(turn, thread) } };
      turn.stream.markdown(HELP);
      return {};
    } catch (error) {
      if (call.token.isCancellationRequested) return {};
      const known = error instanceof CodedError;
      call.services.log.warn('@decisions:', known ? error.message : error);
      return { errorDetails: { message: literal(`${known ? '' : 'The request failed: '}${messageOf(error)}`, 600) } };
    }
  }

  dispose(): void {
    this.collector.dispose();
    this.clarifier.dispose();
  }
}
