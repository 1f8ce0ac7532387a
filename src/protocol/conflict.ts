// A merge conflict as the panel draws it.

export interface SideView {
  /** Its branch. */
  from?: string;
  /** Only where the two sides' questions differ. */
  question?: string;
  outcome: string;
  rationale?: string;
  byline: string;
  /** The label of the button that keeps it, unless it cannot be kept. */
  action?: string;
}

export interface ConflictView {
  /** The path of a file that holds it. */
  key: string;
  /** Stands for what is shown. A pick names it. */
  shown: string;
  question: string;
  explanation: string;
  sides: SideView[];
}
