import type { VNode } from 'preact';
import type { IconName } from '../../src/protocol/icons';

export function Icon({ name }: { name: IconName }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}
