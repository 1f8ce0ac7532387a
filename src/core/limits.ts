import { MAX_NESTING, MIB } from '../util/sizes';

export const LIMITS = {
  fileBytes: MIB,
  requestBytes: 4 * MIB,
  /** The packets and tasks that one change writes. */
  changeBytes: 16 * MIB,
  /** All open packets, which most calls read. It is less, so that one change can close them all. */
  openBytes: 12 * MIB,
  /** The large packets and tasks that one read takes in. */
  readBytes: 16 * MIB,
  /** The text in a result, which a door copies several times on its way out. */
  resultBytes: 12 * MIB,
  /** Anything up to this is ordinary: it can be asked and read whatever else the project holds. */
  ordinaryBytes: MIB / 16,
  topics: 200,
  options: 50,
  nesting: MAX_NESTING,
  /** paqad-ai rejects a rich packet with more. */
  richOptions: 5,
} as const;
