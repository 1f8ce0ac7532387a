// Reads a whole folder of packets faster than `Files` can: no cache, and the fewest calls for a sound file.
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { sep } from 'node:path';
import type { Folder, Packet } from '../core/packet';
import { readPacket } from '../core/readPacket';
import { statOf } from '../util/fs';
import { parseJson } from '../util/json';
import { TIMESTAMP_GRAIN_MS } from './disk';
import { Files } from './files';
import type { Layout } from './layout';
import { loadPacket } from './packets';

/** Neither follows a link nor waits for a pipe. Windows has no such flags. */
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const buffer = Buffer.allocUnsafeSlow(64 * 1024);

export interface PacketFile {
  readAt: number;
  packet?: Packet;
  /** Why there is no packet, or what is unclear in it. Absent for a sound file. */
  causes?: string[];
}

/** Open a new reader after each pause: the folder may have been replaced. */
export class FolderReader {
  private readonly prefix: string;
  private readonly openedAt = Date.now();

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

  mayHaveChanged(name: string, { readAt }: PacketFile): boolean {
    return (statOf(this.prefix + name)?.ctimeMs ?? Infinity) > readAt - TIMESTAMP_GRAIN_MS;
  }

  /** Undefined if there is no such file. */
  read(name: string): PacketFile | undefined {
    const packet = this.readSound(name);
    if (packet) return { readAt: this.openedAt, packet };
    const loaded = loadPacket(new Files(this.layout, new Map()), this.folder, name);
    const causes = loaded?.problems.map(({ cause }) => cause);
    return loaded && { readAt: this.openedAt, packet: loaded.value, causes: causes?.length ? causes : undefined };
  }

  /** Undefined for all but a small, readable packet in UTF-8. `loadPacket` reads the rest, and names each fault. */
  private readSound(name: string): Packet | undefined {
    let descriptor: number | undefined;
    try {
      if (!constants.O_NOFOLLOW && !statOf(this.prefix + name)?.isFile()) return undefined;
      descriptor = openSync(this.prefix + name, FLAGS);
      const size = readSync(descriptor, buffer, 0, buffer.length, 0);
      const text = buffer.toString('utf8', 0, size);
      if (size === buffer.length || text.includes('\ufffd')) return undefined;
      const causes: string[] = [];
      const packet = readPacket(parseJson(text), this.folder, name, causes);
      return causes.length === 0 ? packet : undefined;
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
