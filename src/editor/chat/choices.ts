// A packet's options as chat buttons. Only a click records anything.
import * as vscode from 'vscode';
import type { Option } from '../../core/option';
import type { Packet } from '../../core/packet';
import { ownContext, wordingOf } from '../../core/question';
import { SEND_BACK } from '../../core/task';
import { confirmAnswer, type Reply } from '../../operations/actions/answers';
import { requireOpen } from '../../operations/closing';
import { requirePacket } from '../../store/packets';
import { oneLine } from '../../util/text';
import { personAt, plainLabel } from '../commands';
import type { Project } from '../projects';
import { MENTION } from './handOver';
import { literal, type Turn } from './turn';

/** A longer label is cut on its button, so it is first shown whole. */
const BUTTON_LENGTH = 80;
const DETAIL_LENGTH = 600;

export interface Choices {
  project: Project;
  packet: Packet;
  /** Wraps the recording of a click, to go on from it. */
  onChoice(record: () => Promise<Packet>): Promise<void>;
}

/** What a button answers. Two questions can differ in nothing but their context, files or asker. */
export function questionAsMarkdown(packet: Packet): string {
  const { title, files, task, askedBy } = packet;
  const origin = [...files, task && `task ${task}`, askedBy && askedBy !== MENTION && `from ${askedBy}`];
  const details = [ownContext(packet), origin.filter(Boolean).join(', ')];
  return [`**${literal(title)}**`, ...details.flatMap((text) => (text ? literal(text, DETAIL_LENGTH) : []))].join(
    '\n\n',
  );
}

async function askForText({ project, packet }: Choices, title: string): Promise<string | undefined> {
  // Nobody should type an answer only to learn that it comes too late.
  const files = project.store.peek();
  requireOpen(files, requirePacket(files, packet.id));
  const warning = packet.kind === 'input' ? ' Answers are committed: type no secret.' : '';
  const prompt = `${plainLabel(packet.title, 400)}${warning}`;
  return vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true });
}

async function replyFor(choices: Choices, option?: Option): Promise<Reply | undefined> {
  if (!option) {
    const text = await askForText(choices, 'Your own answer');
    return text?.trim() ? { picks: [], text } : undefined;
  }
  if (choices.packet.kind !== 'approval' || option.key !== SEND_BACK) return { picks: [option.key] };
  const rationale = await askForText(choices, 'What should the agent change?');
  return rationale === undefined ? undefined : { picks: [option.key], rationale };
}

export function offerChoices({ stream, buttons, services }: Turn, choices: Choices): void {
  const { project, packet } = choices;
  const seen = { id: packet.id, wording: wordingOf(packet) };
  const choose = async (option?: Option): Promise<boolean> => {
    const person = personAt(project);
    const reply = await replyFor(choices, option);
    if (!reply) return false;
    await choices.onChoice(async () => {
      const { packet: answered, warning } = await confirmAnswer(person, seen, reply);
      if (warning) void vscode.window.showWarningMessage(plainLabel(warning, 600));
      return answered;
    });
    return true;
  };

  if (packet.multiSelect) {
    stream.button(buttons.create('Pick in the panel', () => services.panel.reveal({ project, id: packet.id })));
    return;
  }
  const numbered = packet.options.some(({ label }) => oneLine(label).length > BUTTON_LENGTH);
  if (numbered)
    stream.markdown(`\n\n${packet.options.map(({ label }, index) => `${index + 1}. ${literal(label)}\n`).join('')}`);
  for (const [index, option] of packet.options.entries()) {
    const mark = option.key === packet.recommendation ? ' (recommended)' : '';
    const title = `${numbered ? `${index + 1}. ` : ''}${oneLine(option.label, BUTTON_LENGTH)}${mark}`;
    stream.button(buttons.create(title, () => choose(option)));
  }
  if (packet.allowCustom)
    stream.button(buttons.create(packet.options.length > 0 ? 'Your own answer…' : 'Type your answer…', () => choose()));
}
