// Reads a whole folder of packets faster than `Files` can: no cache, and one buffer for every file.
import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { decodeText, parseJson } from '../core/json';
import type { Folder, Packet } from '../core/packet';
import { readPacket } from '../core/readPacket';
import { statOf } from './disk';
import { Files } from './files';
import type { Layout } from './layout';
import { loadPacket } from './packets';

/** Windows has no flag that refuses a link, so there every file goes the careful way. */
const QUICK_FLAGS = constants.O_NOFOLLOW && constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const buffer = Buffer.allocUnsafeSlow(64 * 1024);

export interface PacketFile {
  /** Differs once the file has changed. */
  version: number;
  packet?: Packet;
  /** Why there is no packet. */
  cause?: string;
}

function versionOf({ ctimeMs, size, ino }: Stats): number {
  return ctimeMs + size + (ino % 2 ** 32);
}

/** Open a new reader after each pause: the folder may have been replaced. */
export class FolderReader {
  private readonly prefix: string;

  /** Undefined if the folder is missing, or is a link or a file. */
  static open(layout: Layout, folder: Folder): FolderReader | undefined {
    try {
      return layout.hasFolder(folder) ? new FolderReader(layout, folder) : undefined;
    } catch {
      return undefined;
    }
  }

  private constructor(
    private readonly layout: Layout,
    private readonly folder: Folder,
  ) {
    this.prefix = layout.path(folder) + sep;
  }

  version(name: string): number | undefined {
    const stats = statOf(this.prefix + name);
    return stats && versionOf(stats);
  }

  /** Undefined if there is no such file. */
  read(name: string): PacketFile | undefined {
    return (QUICK_FLAGS ? this.readQuickly(name) : undefined) ?? this.readCarefully(name);
  }

  /** Handles a small, sound file and nothing else. */
  private readQuickly(name: string): PacketFile | undefined {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(this.prefix + name, QUICK_FLAGS);
      const stats = fstatSync(descriptor);
      if (!stats.isFile() || stats.size > buffer.length) return undefined;
      const text = decodeText(buffer.subarray(0, readSync(descriptor, buffer, 0, stats.size, 0)));
      return { version: versionOf(stats), packet: readPacket(parseJson(text), this.folder, name, []) };
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  private readCarefully(name: string): PacketFile | undefined {
    const version = this.version(name);
    const loaded = loadPacket(new Files(this.layout, new Map()), this.folder, name);
    if (version === undefined || !loaded) return undefined;
    return loaded.value ? { version, packet: loaded.value } : { version, cause: loaded.problems[0]?.cause };
  }
}
