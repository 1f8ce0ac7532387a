import type { Packet } from '../../core/packet';
import { quote } from '../../util/text';
import { outcomeText } from '../facts';

/** What a pick has done. `ruledOut` are the follow-ups that it left without an answer. */
export function settledText(kept: Packet, ruledOut: Packet[]): string {
  const outcome = quote(outcomeText(kept));
  if (ruledOut.some(({ title }) => title === kept.title))
    return `${outcome} was not kept: the answer to an earlier question rules out ${quote(kept.title)}. Change that answer to be asked again.`;
  const titles = ruledOut.map(({ title }) => quote(title)).join(', ');
  return `Kept ${outcome}.${titles && ` That rules out ${titles}.`}`;
}
