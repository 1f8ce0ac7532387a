import type { VNode } from 'preact';
import type { FileListView, FileView } from '../../src/protocol/decision';
import { Icon } from '../components/Icon';
import { FileLink, Link } from '../components/links';
import { openFile } from './host';

const IN_SIGHT = 10;

/** Only a file that is there is a link. */
export function FileName({ file: { path, exists } }: { file: FileView }): VNode {
  if (exists) return <FileLink as={Link} file={path} onOpen={openFile} />;
  return (
    <span class="file">
      <Icon name="file" />
      {path}
    </span>
  );
}

export function Files({ list: { files, total } }: { list: FileListView }): VNode {
  const item = (file: FileView, index: number): VNode => (
    <li key={index}>
      <FileName file={file} />
      {file.deleted && <span class="muted"> deleted</span>}
    </li>
  );
  const folded = total - IN_SIGHT;
  return (
    <div class="file-list">
      <ul>{files.slice(0, IN_SIGHT).map(item)}</ul>
      {folded > 0 && (
        <details>
          <summary>{folded === 1 ? '1 more file' : `${folded} more files`}</summary>
          <ul>{files.slice(IN_SIGHT).map(item)}</ul>
          {total > files.length && <p class="muted">and {total - files.length} more</p>}
        </details>
      )}
    </div>
  );
}
