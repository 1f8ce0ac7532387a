import { DecisionError } from '../../core/errors';
import { OPEN_FOLDERS, type Folder, type Packet } from '../../core/packet';
import { readPacket } from '../../core/readPacket';
import { statOf } from '../../util/fs';
import { formatJson, parseJson, type JsonObject } from '../../util/json';
import { quote } from '../../util/text';
import { Files, interpreted, type Interpret, type Loaded } from '../files';
import { folderOf, LOCAL } from '../layout';
import { Allowance } from './allowance';
import type { Write } from './commit';
import { isStoreFile } from './plan';

/** The files as they will be: reads see the staged writes, and nothing reaches the disk until the store commits. */
export class Transaction extends Files {
  private readonly staged: Map<string, Write> = new Map();
  private readonly removed: Set<string> = new Set();
  private readonly allowance: Allowance = new Allowance();
  /** The packets that this transaction closes or changes. */
  readonly closed: Packet[] = [];

  /** Packets and tasks come first, so a list's record never points at a file that is not there yet. */
  get writes(): Write[] {
    const isLocal = ({ file }: Write): number => Number(file.startsWith(LOCAL));
    return [...this.staged.values()].sort((a, b) => isLocal(a) - isLocal(b));
  }

  override names(folder: string): string[] {
    const added = [...this.staged.keys()].filter((file) => folderOf(file) === folder);
    const names = new Set([...super.names(folder), ...added.map((file) => file.slice(folder.length + 1))]);
    return [...names].filter((name) => !this.removed.has(`${folder}/${name}`));
  }

  override load<T>(file: string, interpret: Interpret<T>, maxBytes?: number): Loaded<T> | undefined {
    const write = this.staged.get(file);
    if (write) return interpreted(file, () => parseJson(write.text), interpret);
    return this.removed.has(file) ? undefined : super.load(file, interpret, maxBytes);
  }

  put(
    file: string,
    value: unknown,
    { replaces = [], durable = true }: Partial<Pick<Write, 'replaces' | 'durable'>> = {},
  ): void {
    const foreign = [file, ...replaces].find((name) => !isStoreFile(name));
    if (foreign !== undefined)
      throw new DecisionError(
        'storage',
        `${quote(foreign)} is not a name that Decision Panel can write. Rename the file.`,
      );
    const earlier = this.staged.get(file);
    // A file that was only ever staged needs no removing.
    const onDisk = replaces.filter(
      (old) => this.layout.hasFolder(folderOf(old)) && statOf(this.layout.path(old)) !== undefined,
    );
    for (const old of replaces) {
      this.staged.delete(old);
      this.allowance.refund(old);
      this.removed.add(old);
    }
    const write = {
      file,
      text: formatJson(value),
      replaces: [...(earlier?.replaces ?? []), ...onDisk],
      durable: durable || earlier?.durable === true,
    };
    this.allowance.spend(write);
    this.removed.delete(file);
    this.staged.set(file, write);
  }

  /** Stages a packet in a folder, and takes it out of the folder that it was in. */
  putPacket(raw: JsonObject, folder: Folder, before?: Packet): Packet {
    const name = before ? before.file.slice(before.folder.length + 1) : `${String(raw.id)}.json`;
    const packet = readPacket(raw, folder, name, []);
    const replaces = packet.state === 'open' ? [] : OPEN_FOLDERS.map((open) => `${open}/${name}`);
    this.put(packet.file, raw, { replaces });
    if (packet.state !== 'open') this.closed.push(packet);
    return packet;
  }
}
