import type { Packet, Problem } from '../core/packet';
import { invalid } from '../util/errors';
import { isObject, type JsonObject } from '../util/json';
import { MIB } from '../util/sizes';
import type { Files, Loaded } from './files';
import { PAQAD_INDEX } from './layout';
import type { Transaction } from './write/transaction';

/** The index grows with every decision, so a packet's limit does not fit it. */
const MAX_BYTES = 16 * MIB;

function asIndex(json: unknown): JsonObject {
  if (isObject(json) && isObject(json.fingerprints ?? {}) && isObject(json.decisions ?? {})) return json;
  throw invalid('is not in the form {"fingerprints": {}, "decisions": {}}');
}

function loadIndex(files: Files): Loaded<JsonObject> | undefined {
  return files.load(PAQAD_INDEX, asIndex, MAX_BYTES);
}

export function paqadIndexProblems(files: Files): Problem[] {
  return loadIndex(files)?.problems ?? [];
}

/**
 * paqad-ai asks a rich packet again unless its index names the answer. Nothing goes into `decisions`,
 * where an entry would let the answer be reused for other questions. Returns a warning if the index cannot take it.
 */
export function registerWithPaqad(transaction: Transaction, packet: Packet): string | undefined {
  const loaded = loadIndex(transaction);
  const [problem] = loaded?.problems ?? [];
  if (problem)
    return `The answer is saved, but .paqad/decisions/index.json ${problem.cause}. It was left alone, so paqad-ai may ask again.`;
  const index = loaded?.value ?? {};
  const fingerprints = {
    ...(index.fingerprints as JsonObject | undefined),
    [String(packet.raw.fingerprint)]: packet.raw.decision_id,
  };
  transaction.put(PAQAD_INDEX, { ...index, fingerprints, decisions: index.decisions ?? {} });
  return undefined;
}
