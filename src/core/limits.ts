export const MIB = 1024 * 1024;

export const LIMITS = {
  fileBytes: MIB,
  requestBytes: 4 * MIB,
  topics: 200,
  options: 50,
  nesting: 32,
  /** paqad-ai rejects a rich packet with more. */
  richOptions: 5,
} as const;
