import type { Passage } from './passages';

/** An option as it was written. */
export interface WrittenOption {
  at: Passage;
  /** Its letter or number. */
  key?: string;
  text: string;
  details: string[];
  /** Code and tables below it. */
  blocks?: Passage[];
  /** Whether it only says that the user may type an answer. */
  isTyped?: boolean;
}
