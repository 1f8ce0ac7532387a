// Small pieces that several views use.
import type { ComponentChildren, VNode } from 'preact';
import { request } from './host';

export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function LinkButton({
  onClick,
  children,
  label,
}: {
  onClick: () => void;
  children: ComponentChildren;
  label?: string;
}): VNode {
  return (
    <button type="button" class="link" aria-label={label} onClick={onClick}>
      {children}
    </button>
  );
}

export function FileLink({ list, file }: { list: string; file: string }): VNode {
  return (
    <LinkButton onClick={() => request({ type: 'openFile', list, link: file })}>
      <Icon name="file" />
      {file}
    </LinkButton>
  );
}

export function Callout({
  icon,
  tone = 'info',
  children,
}: {
  icon: string;
  tone?: 'info' | 'warning' | 'error';
  children: ComponentChildren;
}): VNode {
  return (
    <div class={`callout ${tone}`}>
      <Icon name={icon} />
      <div class="callout-body">{children}</div>
    </div>
  );
}

export const STATUS_ICONS = { open: 'circle-large-outline', answered: 'check', closed: 'circle-slash' };
