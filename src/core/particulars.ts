// What an agent needs, beyond its sentence, to tell a question from another with the same one.
import { compact } from '../util/json';
import { oneLine } from '../util/text';
import type { Particulars } from './api';
import type { Packet } from './packet';
import { ownContext } from './question';

/** A text that is longer than `maxLength` is cut short. */
export function particularsOf(packet: Packet, maxLength: number): Particulars {
  const { recommendationReason: reason, answer, files, askedBy, collection } = packet;
  const brief = (text?: string): string | undefined =>
    text && text.length > maxLength ? oneLine(text, maxLength) : text;
  const meanings = packet.options.flatMap(({ key, description }) => (answer?.picks.includes(key) && description) || []);
  return compact({
    listTitle: brief(collection?.title),
    label: brief(collection?.label),
    context: brief(ownContext(packet)),
    recommendation: reason === answer?.label ? undefined : brief(reason),
    files: files.length > 0 ? files : undefined,
    askedBy,
    answerDescription: brief(meanings.join('; ') || undefined),
  });
}
