import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import type { Host } from './host';

export const HOSTS: readonly Host[] = [claude, codex, gemini, copilot, cursor];
export const HOST_IDS: string = HOSTS.map(({ id }) => id).join(', ');

export function findHost(id: string | undefined): Host | undefined {
  return HOSTS.find((host) => host.id === id?.toLowerCase());
}
