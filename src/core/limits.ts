import { MAX_NESTING, MIB } from '../util/sizes';

export const LIMITS = {
  fileBytes: MIB,
  requestBytes: 4 * MIB,
  topics: 200,
  options: 50,
  nesting: MAX_NESTING,
  /** paqad-ai rejects a rich packet with more. */
  richOptions: 5,
} as const;
