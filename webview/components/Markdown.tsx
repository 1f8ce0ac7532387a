import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { claimClick } from './links';

interface Props {
  /** Inserted as it is, so it must come from editor/markdown.ts. */
  html: string;
  onOpenFile: (file: string) => void;
  /** Code and tables scroll sideways, where they would otherwise wrap. */
  scrolls?: boolean;
}

export function Markdown({ html, onOpenFile, scrolls }: Props): VNode {
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // A block that scrolls must be reachable by keyboard.
    if (scrolls) root.current?.querySelectorAll<HTMLElement>('pre, table').forEach((block) => (block.tabIndex = 0));
  }, [html, scrolls]);
  const openFile = (event: MouseEvent): void => {
    const file = (event.target as Element).closest('a')?.dataset.file;
    if (file === undefined) return;
    claimClick(event);
    onOpenFile(file);
  };
  return (
    <div
      ref={root}
      class={`markdown ${scrolls ? 'scrolls' : ''}`}
      onClick={openFile}
      dangerouslySetInnerHTML={{ __html: html }}
    />
  );
}
