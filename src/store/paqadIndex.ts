import { isObject, type JsonObject } from '../core/json';
import type { Packet } from '../core/packet';
import type { Transaction } from './transaction';

const FILE = 'index.json';

function asIndex(json: unknown): JsonObject | undefined {
  return isObject(json) && (json.fingerprints === undefined || isObject(json.fingerprints)) ? json : undefined;
}

/**
 * paqad-ai asks a rich packet again unless its index names the answer. Nothing goes into `decisions`,
 * where an entry would let the answer be reused for other questions. Returns a warning if the index cannot take it.
 */
export function registerWithPaqad(transaction: Transaction, packet: Packet): string | undefined {
  const loaded = transaction.load(FILE, asIndex);
  if (loaded && !loaded.value) {
    const cause = loaded.problems[0]?.cause ?? 'is not in the expected form';
    return `The answer is saved, but .paqad/decisions/index.json ${cause}. It was left alone, so paqad-ai may ask again until it is mended.`;
  }
  const index = loaded?.value ?? { fingerprints: {}, decisions: {} };
  const fingerprints = {
    ...(index.fingerprints as JsonObject | undefined),
    [String(packet.raw.fingerprint)]: packet.raw.decision_id,
  };
  transaction.put(FILE, { ...index, fingerprints, decisions: index.decisions ?? {} });
  return undefined;
}
