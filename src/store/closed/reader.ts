// How the index and the history, which go through thousands of files, read one.
import type { Folder, Packet } from '../../core/packet';
import { Files, type Loaded } from '../files';
import { folderOf, type Layout } from '../layout';
import { loadPacket } from '../packets';

/** Undefined if the file or its folder is gone, or the folder has become a link. It bypasses the store's cache. */
export function readClosed(layout: Layout, file: string): Loaded<Packet> | undefined {
  const folder = folderOf(file) as Folder;
  try {
    layout.hasFolder(folder);
  } catch {
    return undefined;
  }
  return loadPacket(new Files(layout), folder, file.slice(folder.length + 1));
}
