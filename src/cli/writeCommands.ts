// `create` and `resolve`, with the flags and output of `paqad-ai decision`.
import type { Command } from 'commander';
import type { CreateInput } from '../core/api';
import { asPacketId } from '../core/ids';
import { wasReworded, type Packet } from '../core/packet';
import { wordingOf } from '../core/question';
import { createDecision } from '../operations/createDecision';
import { isPerson, type Caller } from '../operations/operation';
import { resolveDecision } from '../operations/resolveDecision';
import { runOperation } from '../operations/run';
import { findHome } from '../store/homes';
import { findPacket } from '../store/packets';
import { invalid } from '../util/errors';
import { quote } from '../util/text';
import { callerOf } from './caller';
import { describePacket } from './describePacket';
import { gather } from './flags';
import { printJson, userAgrees, warn } from './terminal';

interface CreateFlags extends Omit<CreateInput, 'options' | 'files'> {
  option?: string[];
  file?: string[];
}

function optionOf(flag: string): CreateInput['options'][number] {
  const [, key, label] = /^([^=]+)=(.+)$/s.exec(flag) ?? [];
  if (!key?.trim() || !label?.trim()) throw invalid(`--option ${quote(flag)} needs the form KEY=LABEL.`);
  return { option_key: key, label };
}

/** The user may have read the question before its asker reworded it. */
async function requireSeen({ store, via }: Caller, id: string): Promise<void> {
  if (!isPerson(via)) return;
  const home = findHome(store, id) ?? store;
  const read = (): Packet | undefined => findPacket(home.peek(), asPacketId(id) ?? '')?.value;
  const packet = read();
  if (packet?.state !== 'open' || !wasReworded(packet)) return;
  warn(`This question was reworded. It now reads:\n\n${describePacket(home.peek(), packet)}`);
  if (!(await userAgrees('Record your answer to this wording?', false))) throw invalid('Nothing was recorded.');
  if (wordingOf(read() ?? packet) !== wordingOf(packet))
    throw invalid('It was reworded again, so nothing was recorded.');
}

export function addWriteCommands(program: Command): void {
  program
    .command('create')
    .description('open a decision')
    .option('--category <category>', 'a short kind, such as architecture (default: general)')
    .requiredOption('--title <title>', 'the question')
    .option('--context <context>', 'why it needs deciding')
    .requiredOption('--option <key=label>', 'an option; give at least two', gather)
    .option('--recommendation <key>', 'the recommended option')
    .option('--file <path>', 'a file, folder or glob that it is about; can be repeated', gather)
    .option('--standing', 'propose the answer as a rule that goes on applying')
    .option('--supersedes <id>', 'the decision that it replaces')
    .option('--asked-by <name>', 'the name that the panel shows as the asker')
    .action(async ({ option = [], file, ...fields }: CreateFlags, command: Command) => {
      const { id, path } = await runOperation(
        createDecision,
        { ...fields, options: option.map(optionOf), files: file },
        callerOf(command),
      );
      printJson({ id, path });
    });

  program
    .command('resolve')
    .description('answer one open decision by its id; "answer" walks through them all')
    .argument('<id>')
    .argument('[chosen]', "an option's key; ignored with --other")
    .argument('[rationale...]')
    .option('--other <text>', 'an answer that is none of the options')
    .action(
      async (id: string, key: string | undefined, words: string[], { other }: { other?: string }, command: Command) => {
        const typed = Boolean(other?.trim());
        // With --other, a sentence in the key's place is the rationale of someone who left the key out.
        const rationale = (typed && key?.trim().includes(' ') ? [key, ...words] : words).join(' ');
        const input = { id, chosen: typed ? undefined : key, other, rationale };
        const caller = { ...callerOf(command), hasNoTools: true };
        await requireSeen(caller, id);
        const { path, chosen, warning } = await runOperation(resolveDecision, input, caller);
        printJson({ path, chosen });
        if (warning) warn(warning);
      },
    );
}
