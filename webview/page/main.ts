// Shows the body that the extension sends, and reports clicks. The extension has already made all text inert.
interface Shown {
  ref: { root: string; id: string };
  body: string;
}

interface Saved {
  root: string;
  id: string;
  scroll: number;
}

declare function acquireVsCodeApi(): {
  postMessage(message: { type: string; value?: string }): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
};

const vscode = acquireVsCodeApi();
const main = document.querySelector('main') as HTMLElement;
let shown: Shown | undefined;

function all<Found extends HTMLElement>(selector: string): Found[] {
  return [...main.querySelectorAll<Found>(selector)];
}

function save(): void {
  if (shown) vscode.setState({ ...shown.ref, scroll: window.scrollY });
}

/** Replaces only the parts that differ, so that focus, selection and open folds stay. */
function update(before: string, after: string): void {
  const [old, fresh] = [before, after].map((body) => {
    const template = document.createElement('template');
    template.innerHTML = body;
    return [...template.content.children];
  }) as [Element[], Element[]];
  if (old.length !== fresh.length) return main.replaceChildren(...fresh);
  fresh.forEach((part, at) => {
    if (!part.isEqualNode(old[at] ?? null)) main.children[at]?.replaceWith(part);
  });
}

window.addEventListener('message', ({ data }: MessageEvent<Shown | undefined>) => {
  if (typeof data?.body !== 'string') return;
  const saved = vscode.getState();
  const same = shown?.ref.id === data.ref.id;
  const hadFocus = document.hasFocus() && main.contains(document.activeElement);
  update(same ? (shown?.body ?? '') : '', data.body);
  shown = data;
  // A block that scrolls sideways must be reachable by keyboard.
  for (const block of all('pre, table')) block.tabIndex = 0;
  if (hadFocus && !main.contains(document.activeElement)) all('h1')[0]?.focus({ preventScroll: true });
  if (!same) window.scrollTo(0, saved?.id === data.ref.id ? saved.scroll : 0);
  save();
});

main.addEventListener('click', (event) => {
  const control = (event.target as Element).closest<HTMLElement>('[data-file], [data-decision], [data-action]');
  if (!control) return;
  // The editor's own handler would take the link for a jump to the top.
  event.preventDefault();
  event.stopPropagation();
  for (const [type, value] of Object.entries(control.dataset)) vscode.postMessage({ type, value });
});

window.addEventListener('scrollend', save);
vscode.postMessage({ type: 'ready' });

export {};
