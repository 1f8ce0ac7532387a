import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Icon } from '../components/Icon';
import { focusOn } from './focus';
import { screen } from './host';

export interface MenuItem {
  label: string;
  run: () => void;
}

export function MoreMenu({ items }: { items: MenuItem[] }): VNode {
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => void (open && focusOn('[role=menuitem]')), [open]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (!open || !/^(Arrow|Escape$)/.test(event.key)) return;
    event.preventDefault();
    if (event.key === 'Escape') {
      setOpen(false);
      return focusOn('#more');
    }
    const all = [...document.querySelectorAll<HTMLElement>('[role=menuitem]')];
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key] ?? 0;
    all.at((all.indexOf(document.activeElement as HTMLElement) + by) % all.length)?.focus();
  };
  const onFocusOut = ({ currentTarget, relatedTarget }: FocusEvent): void => {
    if (!(currentTarget as Element).contains(relatedTarget as Node | null)) setOpen(false);
  };
  const item = ({ label, run }: MenuItem): VNode => (
    <button
      key={label}
      type="button"
      role="menuitem"
      tabIndex={-1}
      onClick={() => {
        setOpen(false);
        run();
      }}
    >
      {label}
    </button>
  );
  return (
    <div class="more" onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      <button
        id="more"
        type="button"
        class="icon-button"
        aria-label="More actions"
        title="More actions"
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => {
          if (!open) screen.noteShown();
          setOpen(!open);
        }}
      >
        <Icon name="ellipsis" />
      </button>
      {open && (
        <div class="menu" role="menu" aria-labelledby="more">
          {items.map(item)}
        </div>
      )}
    </div>
  );
}
