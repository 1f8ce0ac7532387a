import type { VNode } from 'preact';
import type { Origin } from '../../src/protocol/panel';
import { Icon } from '../components/Icon';

/** A branch or a checkout's folder. It wraps, since two names may differ only at their end. */
export function OriginName({ origin: { branch, folder, left } }: { origin: Origin }): VNode | null {
  if (!branch && !folder) return null;
  return (
    <span class="origin with-icon">
      <Icon name={branch ? 'git-branch' : 'folder'} />
      <span>
        <span class="unseen">{branch ? 'Branch' : 'Folder'} </span>
        {branch && <bdi>{branch}</bdi>}
        {branch && folder && <span class="muted"> in </span>}
        {folder && <bdi class="folder">{folder}</bdi>}
        {left && <span class="muted"> · not checked out</span>}
      </span>
    </span>
  );
}
