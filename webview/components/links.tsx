import type { ComponentChildren, VNode } from 'preact';
import { Icon } from './Icon';

interface LinkProps {
  onClick: () => void;
  children: ComponentChildren;
}

/** Keeps a click on an anchor from the editor's own handler, which would take it for a jump to the top. */
export function claimClick(event: MouseEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

/** A link that flows with the text around it. */
export function Link({ onClick, children }: LinkProps): VNode {
  const follow = (event: MouseEvent): void => {
    claimClick(event);
    onClick();
  };
  return (
    <a href="#" class="link" onClick={follow}>
      {children}
    </a>
  );
}

/** A button that looks like a link. */
export function LinkButton({ onClick, children }: LinkProps): VNode {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}

interface FileLinkProps {
  /** A path in the project, which may name a line. */
  file: string;
  onOpen: (file: string) => void;
  as?: typeof Link;
}

export function FileLink({ file, onOpen, as: Control = LinkButton }: FileLinkProps): VNode {
  // A glob has nothing to open.
  if (/[*?]/.test(file)) return <code>{file}</code>;
  return (
    <Control onClick={() => onOpen(file)}>
      <Icon name="file" />
      {file}
    </Control>
  );
}
