import { resultOf } from '../../src/core/list';
import { oldestFirst } from '../../src/core/packet';
import { publicTask } from '../../src/core/publicTask';
import type { Files } from '../../src/store/files';
import { activeLists } from '../../src/store/lists';
import { scanAll } from '../../src/store/packets';
import { scanTasks } from '../../src/store/tasks/state';

/** All that the product reads from a project. A release's fixture keeps this as its read.json. */
export function readWhole(files: Files) {
  return {
    packets: scanAll(files)
      .packets.sort(oldestFirst)
      .map((packet) => ({ ...packet, raw: undefined })),
    tasks: scanTasks(files).tasks.map(publicTask),
    lists: activeLists(files).map((list) => ({ ...resultOf(list), offers: list.record.offers })),
  };
}
