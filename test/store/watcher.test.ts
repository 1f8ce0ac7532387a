import { once } from 'node:events';
import { renameSync, rmSync, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { desk } from '../support/desk';
import { filesIn } from '../support/faults';
import { needs } from '../support/needs';
import { openPacket, resolvedPacket } from '../support/samples';

const system = vi.hoisted(() => ({ hasWatches: true, watches: new Map<unknown, FSWatcher>() }));
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const watch = (...args: Parameters<typeof fs.watch>) => {
    if (!system.hasWatches) throw new Error('ENOSPC: System limit for number of file watchers reached');
    const handle = fs.watch(...args);
    system.watches.set(args[0], handle);
    return handle;
  };
  return { ...fs, watch };
});

function watching(hasWatches: boolean) {
  system.hasWatches = hasWatches;
  const at = desk();
  const heard = new Set<string>();
  const stop = at.store.watcher.subscribe(({ files, folders }) =>
    [...files, ...folders].forEach((path) => heard.add(path)),
  );
  onTestFinished(stop);
  /** Makes a change, and waits to hear of the file or its folder. */
  async function notices(file: string, change: () => unknown) {
    await new Promise((done) => setTimeout(done, 20));
    heard.clear();
    await change();
    await expect.poll(() => heard.has(file) || heard.has(file.split('/')[0]), { message: file }).toBe(true);
  }
  return { ...at, heard, stop, notices };
}

test.each([
  ['file events', true],
  ['no file events', false],
])(
  'with %s, it hears of a new folder, an edit, a move, a removal and a folder made anew',
  async (_name, hasWatches) => {
    const { project, notices } = watching(hasWatches);
    const write = (title: string) => () => project.writePacket('pending', openPacket({ id: 'D-1', title }));
    await notices('pending/D-1.json', write('New'));
    await notices('pending/D-1.json', write('Edited in place'));
    await notices('resolved/D-1.json', () => project.cli(['resolve', 'D-1', 'sqs']));
    if (hasWatches) needs('moving and removing watched folders');
    await notices('resolved/D-1.json', () => rmSync(join(project.root, '.paqad'), { recursive: true }));
    await notices('pending/D-1.json', write('Again'));
    await notices('pending/D-1.json', () => {
      renameSync(join(project.root, '.paqad'), join(project.root, 'moved'));
      write('Swapped')();
    });
    await notices('pending/D-1.json', write('Edited in the new folder'));
  },
);

test('a watch that reports its own folder, as on Windows after a deletion, is let go, and the next question is heard', async () => {
  const { project, notices } = watching(true);
  await notices('pending/D-1.json', () => project.writePacket('pending', openPacket({ id: 'D-1' })));
  const folder = project.path('pending');
  const handle = system.watches.get(folder)!;
  const closed = once(handle, 'close');
  handle.emit('change', 'rename', folder);
  await closed;
  await notices('pending/D-2.json', () => project.writePacket('pending', openPacket({ id: 'D-2' })));
  expect(system.watches.get(folder)).not.toBe(handle);
});

test("it hears of a settled conflict in a resolved packet or in paqad-ai's index", async () => {
  const { project, notices } = watching(true);
  await notices('resolved/D-1.json', () => project.write('.paqad/decisions/resolved/D-1.json', '<<<<<<<'));
  await notices('resolved/D-1.json', () => project.writePacket('resolved', resolvedPacket({ id: 'D-1' })));
  await notices('index.json', () => project.write('.paqad/decisions/index.json', '{}'));
});

test('it creates nothing, ignores other files, and falls silent once nobody listens', async () => {
  const { project, heard, notices, stop, call } = watching(true);
  expect(filesIn(project.root)).toEqual({});
  await notices('pending/D-1.json', () => {
    for (const file of ['package.json', '.paqad/profile.json', '.paqad/decisions/audit.json'])
      project.write(file, '{}');
    project.writePacket('pending', openPacket({ id: 'D-1' }));
  });
  expect([...heard].filter((path) => !path.startsWith('pending'))).toEqual([]);
  stop();
  await call('resolve_decision', { id: 'D-1', chosen: 'sqs' });
  await new Promise(setImmediate);
  expect([...heard].filter((path) => path.startsWith('resolved'))).toEqual([]);
});
