import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { IconName } from '../../src/protocol/icons';
import { Icon } from '../components/Icon';
import { LinkButton } from '../components/links';
import { Quoted } from '../components/Text';
import { returnToForm } from './focus';

/** The buttons, pinned in sight however long the question is. */
export function Footer({ children }: { children: ComponentChildren }): VNode {
  return (
    <div class="footer">
      <div class="footer-body">{children}</div>
    </div>
  );
}

function useIsOutOfSight(id: string, footerHeight: number): boolean {
  const [unseen, setUnseen] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => setUnseen(entries.at(-1)?.isIntersecting === false), {
      root: document,
      rootMargin: `0px 0px -${footerHeight}px 0px`,
    });
    const element = document.getElementById(id);
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [id]);
  return unseen;
}

/** Names the selected option while it is scrolled out of sight, so that Confirm never takes something unseen. */
export function SelectionReminder({ label, optionId }: { label: string; optionId: string }): VNode | null {
  return useIsOutOfSight(optionId, 48) ? (
    <p class="reminder muted small" aria-hidden="true">
      Selected: <Quoted>{label}</Quoted>
    </p>
  ) : null;
}

/** In a low sidebar, the options can fill the view with no sign of what follows them. */
export function JumpLink({ id, icon, children }: { id: string; icon: IconName; children: string }): VNode | null {
  const show = (): void => {
    document.getElementById(id)?.scrollIntoView({ block: 'nearest' });
    returnToForm();
  };
  return useIsOutOfSight(id, 96) ? (
    <p class="small">
      <LinkButton onClick={show}>
        <Icon name={icon} />
        {children}
      </LinkButton>
    </p>
  ) : null;
}
