// An outcome that is off the record lives in `.local`, where neither git nor the history looks.
import { CLOSED_FOLDERS, type Folder, type Packet } from '../core/packet';
import { readPacket } from '../core/readPacket';
import { jsonStem } from '../util/paths';
import type { Files, Loaded } from './files';
import { LOCAL } from './layout';

export function asOffRecord(packet: Packet): Packet {
  return { ...packet, record: false, file: `${LOCAL}/${packet.file}` };
}

export function loadOffRecord(files: Files, folder: Folder, name: string): Loaded<Packet> | undefined {
  return files.load(`${LOCAL}/${folder}/${name}`, (json, causes) =>
    asOffRecord(readPacket(json, folder, name, causes)),
  );
}

/** The checkout's own files, and then the copies that outlast `git clean -x` and the worktree. */
function holdersOf(files: Files): Files[] {
  return files.place ? [files, files.place.shared] : [files];
}

export function findOffRecord(files: Files, id: string): Loaded<Packet> | undefined {
  for (const holder of holdersOf(files))
    for (const folder of CLOSED_FOLDERS) {
      const loaded = loadOffRecord(holder, folder, `${id}.json`);
      if (loaded) return loaded;
    }
  return undefined;
}

export function offRecordIds(files: Files): string[] {
  const names = holdersOf(files).flatMap((holder) =>
    CLOSED_FOLDERS.flatMap((folder) => holder.names(`${LOCAL}/${folder}`)),
  );
  return [...new Set(names)].map(jsonStem);
}
