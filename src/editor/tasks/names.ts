/** These are registered at activation, before the code that carries them out is loaded. */
export const ROW_COMMANDS = [
  'markAutoOk',
  'requireSignOff',
  'releaseTask',
  'renameTask',
  'dropTask',
  'answerTask',
  'openTaskChanges',
  'openTaskFile',
] as const;

export type RowCommand = (typeof ROW_COMMANDS)[number];

/** Of the documents in the view of a sign-off's changes. */
export const CHANGES_SCHEME = 'decision-panel-changes';
