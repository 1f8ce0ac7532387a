import type { IconName } from '../../src/protocol/icons';
import type { TopicSummary } from '../../src/protocol/panel';

export function iconOf({ status, awaits, ruledOut }: TopicSummary): IconName {
  if (awaits !== undefined) return 'indent';
  return ruledOut
    ? 'dash'
    : ({ open: 'circle-large-outline', answered: 'check', closed: 'circle-slash' } as const)[status];
}
