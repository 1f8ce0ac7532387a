import type { DecisionRequest, DecisionState } from '../../src/protocol/decision';
import { acquireHost } from '../components/host';

/** The extension reads `root` and `id` to show the same decision after a reload. */
type Saved = DecisionState['ref'] & { scroll: number };

export const host = acquireHost<DecisionRequest, DecisionState, Saved>();

export function openFile(link: string): void {
  host.postMessage({ type: 'openFile', link });
}
