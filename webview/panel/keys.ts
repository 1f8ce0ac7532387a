import { useLayoutEffect } from 'preact/hooks';

export interface Key {
  name: string;
  /** The digit on the key, also on layouts where typing it takes Shift. */
  digit?: number;
  target: Element;
  inText: boolean;
  /** On a button or link, which has its own use for Enter. */
  onControl: boolean;
}

/** Listens for plain keys while a view is shown. The handler returns true for a key that it used. */
export function useKeys(handler: (key: Key) => boolean): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const { key: name, target } = event;
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element))
        return;
      if (event.shiftKey && !/^\d$/.test(name)) return;
      const digit = /^(?:Digit)?(\d)$/.exec(name) ?? /^Digit(\d)$/.exec(event.code);
      const inText = target.localName === 'vscode-text-area';
      const onControl = target.closest('a, button, vscode-button, summary') !== null;
      if (handler({ name, digit: digit ? Number(digit[1]) : undefined, target, inText, onControl }))
        event.preventDefault();
    };
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  });
}

/** Moves the focus within the page. It never takes the focus from the rest of the editor. */
export function focusOn(selector: string, scroll: boolean = true): void {
  const element = document.hasFocus() ? document.querySelector<HTMLElement>(selector) : null;
  if (!element) return;
  const focus = (): void =>
    (element.shadowRoot?.querySelector<HTMLElement>('.control') ?? element).focus({ preventScroll: !scroll });
  focus();
  // A toolkit element may not have drawn its control yet.
  if (document.activeElement !== element) requestAnimationFrame(() => void (document.hasFocus() && focus()));
}

export function focusLead(scroll: boolean = false): void {
  focusOn('[data-lead]', scroll);
}
