// An agent's own question tool, asked in the panel: before its dialog opens, or while that is on screen.
import { hookCallsIn, saveHookCall } from '../../operations/lists/hookCalls';
import type { Caller } from '../../operations/operation';
import type { Store } from '../../store/store';
import type { Transaction } from '../../store/write/transaction';
import { digestOfJson } from '../../util/digest';
import { compact, type JsonObject } from '../../util/json';
import { fieldsOf } from '../../util/lenient';
import type { Transcribed } from '../dialogs/dialog';
import { answersIn, askingOf, lastNoteOf, type Asking } from './asking';
import { callOf } from './callKeys';
import { DialogReply } from './dialogReply';
import type { HookCall } from './job';
import { openDialog } from './openDialog';
import { waitInPanel, type Opener, type PanelResult } from './panelWait';

/** Keeps what the transcript said when the questions were opened, for the reply. */
class PanelAsking {
  private transcribed: Transcribed | undefined;

  constructor(
    private readonly asking: Asking,
    private readonly call: HookCall,
    private readonly store: Store,
  ) {}

  async prepare(beside: boolean): Promise<Opener> {
    const hasEnded = (id: unknown): boolean => this.hasEnded(id);
    const transcribed = (this.transcribed = await this.asking.dialog.inTranscript?.(this.call.event, hasEnded));
    return {
      open: (transaction, at) => openDialog(transaction, this.asking, { transcribed, beside, at }),
      dialogHasClosed: () => transcribed?.hasClosed() === true,
    };
  }

  replyWith(transaction: Transaction, outcome: PanelResult): DialogReply {
    return new DialogReply(transaction, this.asking.questions, outcome, this.transcribed?.lead);
  }

  private hasEnded(id: unknown): boolean {
    const key = callOf({ ...this.call, event: { ...this.call.event, tool_use_id: id } });
    return hookCallsIn(this.store.peek()).some(({ call, closedAt }) => call === key && closedAt !== undefined);
  }
}

/** Holds the dialog back. Claude Code comes here only through the hook entries of the first release. */
export async function holdDialog(call: HookCall, caller: Caller): Promise<JsonObject | undefined> {
  const { host, event } = call;
  const asking = askingOf(call, caller);
  if (!asking) return undefined;
  const { gists, asked } = asking;
  const inPanel = new PanelAsking(asking, call, caller.store);
  const isClaude = host.id === 'claude';
  const beforeTool = (output: JsonObject, lines: string[]): JsonObject => ({
    hookSpecificOutput: compact({
      hookEventName: 'PreToolUse',
      ...output,
      additionalContext: lines.join('\n') || undefined,
    }),
  });
  return waitInPanel(call, caller, {
    stay: isClaude ? 'whileEditorIsOpen' : 'whileUserIsThere',
    resumable: true,
    note: { asked },
    gists,
    titles: asking.titles,
    prepare: () => inPanel.prepare(false),
    reply({ transaction, outcome, takeUnheard }) {
      if (!outcome) {
        // Other hosts take no text before a tool, so the hook after it tells them.
        const unheard = isClaude ? takeUnheard() : [];
        return unheard.length > 0 ? beforeTool({}, unheard) : undefined;
      }
      const reply = inPanel.replyWith(transaction, outcome);
      if (!isClaude || !reply.fillsDialog) return host.replies.refusal(reply.refusal(takeUnheard()));
      const updatedInput = reply.filledInput(event.tool_input);
      return beforeTool({ permissionDecision: 'allow', updatedInput }, [...takeUnheard(), ...reply.remarks]);
    },
  });
}

/** Whether the dialog was answered before this hook got to it, or an older hook has just handed it back. */
function needsNoCard(transaction: Transaction, asking: Asking): boolean {
  const last = lastNoteOf(transaction, asking);
  if (!last) return false;
  if (last.closedAt !== undefined) return last.closedAt >= performance.timeOrigin && last.closedAt <= Date.now();
  if (last.beside || last.state !== 'released') return false;
  saveHookCall(transaction, { ...last, asked: undefined });
  return true;
}

/** Claude Code runs this while its dialog is on screen, and takes whichever answers first. */
export async function joinDialog(call: HookCall, caller: Caller): Promise<JsonObject | undefined> {
  const { event } = call;
  const asking = askingOf(call, caller);
  const isFilledIn = Object.keys(fieldsOf(fieldsOf(event.tool_input).answers)).length > 0;
  if (!asking || isFilledIn) return undefined;
  const { gists, asked } = asking;
  const inPanel = new PanelAsking(asking, call, caller.store);
  const decide = (decision: JsonObject): JsonObject => ({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision },
  });
  return waitInPanel(call, caller, {
    stay: 'besideDialog',
    resumable: true,
    note: { asked, beside: true },
    gists,
    titles: asking.titles,
    standsDown: (transaction) => needsNoCard(transaction, asking),
    prepare: () => inPanel.prepare(true),
    reply({ transaction, entry, outcome, takeUnheard }) {
      if (!outcome) return undefined;
      const reply = inPanel.replyWith(transaction, outcome);
      if (!reply.fillsDialog) return decide({ behavior: 'deny', message: reply.refusal(takeUnheard()) });
      const updatedInput = reply.filledInput(event.tool_input);
      const replied = digestOfJson(answersIn({ tool_response: updatedInput }, asking));
      saveHookCall(transaction, { ...entry, replied, untold: reply.remarks });
      return decide({ behavior: 'allow', updatedInput });
    },
  });
}
