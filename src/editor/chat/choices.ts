// A packet's options as chat buttons. Only a click records anything.
import * as vscode from 'vscode';
import type { Option } from '../../core/option';
import type { Packet } from '../../core/packet';
import { wordingOf } from '../../core/question';
import { SEND_BACK } from '../../core/task';
import { confirmAnswer, requireAsSeen, type Reply } from '../../operations/actions/answers';
import { oneLine } from '../../util/text';
import { personAt, plainLabel } from '../commands';
import type { Project } from '../projects';
import type { Turn } from './turn';
import { BUTTON_LENGTH, fitsInChat, needsNumbers, needsPanel, optionsAsMarkdown } from './wording';

export interface Choices {
  project: Project;
  packet: Packet;
  /** Wraps the recording of a click, to go on from it. */
  onChoice(record: () => Promise<Packet>): Promise<void>;
}

async function askForText({ project, packet }: Choices, title: string): Promise<string | undefined> {
  // Nobody should type an answer only to learn that it comes too late.
  requireAsSeen(project.store.peek(), { id: packet.id, wording: wordingOf(packet) });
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
      // A rule may have been proposed since the buttons were drawn.
      const { packet: answered, warning } = await confirmAnswer(person, seen, { ...reply, standing: false });
      if (warning) void vscode.window.showWarningMessage(plainLabel(warning, 600));
      return answered;
    });
    return true;
  };

  const fits = fitsInChat(packet);
  if (!fits || needsPanel(packet)) {
    if (!fits) stream.markdown('\n\nThis question is too long to show here in full.');
    const title = fits ? 'Pick in the panel' : 'Answer in the panel';
    stream.button(buttons.create(title, () => services.panel.reveal({ project, id: packet.id })));
    return;
  }
  const options = optionsAsMarkdown(packet);
  // The rule keeps the asker's words apart from the model's.
  if (options) stream.markdown(`\n\n---\n\n${options}`);
  const numbered = needsNumbers(packet);
  for (const [index, option] of packet.options.entries()) {
    const mark = option.key === packet.recommendation ? ' (recommended)' : '';
    const title = `${numbered ? `${index + 1}. ` : ''}${oneLine(option.label, BUTTON_LENGTH)}${mark}`;
    stream.button(buttons.create(title, () => choose(option)));
  }
  if (packet.allowCustom)
    stream.button(buttons.create(packet.options.length > 0 ? 'Your own answer…' : 'Type your answer…', () => choose()));
}
