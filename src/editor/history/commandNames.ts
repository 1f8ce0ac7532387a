/** These are registered at activation, before the code that carries them out is loaded. */
export const HISTORY_COMMANDS = [
  'openDecision',
  'openDecisionJson',
  'copyDecision',
  'changeDecision',
  'keepAsRule',
  'retireRule',
  'stageDecision',
  'recoverDecision',
  'searchHistory',
  'filterHistory',
  'clearHistoryFilter',
  'groupHistory',
  'refreshHistory',
  'showMoreHistory',
  'explainLine',
  'explainFile',
  'stageDecisions',
  'copyForPullRequest',
] as const;

export type HistoryCommand = (typeof HISTORY_COMMANDS)[number];
