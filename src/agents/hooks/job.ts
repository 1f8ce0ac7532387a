// What the hook's first check hands to its jobs.
import type { JsonObject } from '../../util/json';
import type { Host } from '../hosts/host';

export type Job = 'news' | 'guard' | 'ask' | 'record' | 'clarify';

export interface HookCall {
  host: Host;
  root: string;
  event: JsonObject;
  waitSeconds: number;
}
