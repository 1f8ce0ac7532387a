import { expect, onTestFinished, test } from 'vitest';
import { realDisk } from '../../src/store/disk';
import { scanOpen } from '../../src/store/packets';
import { desk } from '../support/desk';

/** A desk whose next write can be held at its first file, and a view that reads ahead as the panel does. */
function heldDesk() {
  let gate: Promise<void> | undefined;
  const at = desk({
    disk: {
      ...realDisk,
      create: async (path, ...rest) => (path.includes('writes') && (await gate), realDisk.create(path, ...rest)),
    },
  });
  const view = { open: [] as string[] };
  onTestFinished(
    at.store.watcher.subscribe(
      async () => (view.open = (await at.store.readAhead(scanOpen)).packets.map(({ title }) => title)),
    ),
  );
  const hold = () => {
    let release!: (error?: Error) => void;
    gate = new Promise((resolve, reject) => (release = (error) => (error ? reject(error) : resolve())));
    // The test may release it during the listeners' head start, before the disk waits for it.
    gate.catch(() => undefined);
    return release;
  };
  return { ...at, view, hold };
}

const TABS = { title: 'Tabs?', options: ['yes', 'no'] };

test('a question shows while it is being flushed, and goes again if that fails', async () => {
  const { call, view, hold, project } = heldDesk();
  const release = hold();
  const asked = call('create_decision', TABS);
  await expect.poll(() => view.open).toEqual(['Tabs?']);
  expect(project.names('pending')).toEqual([]);
  release(Object.assign(new Error('no space'), { code: 'ENOSPC' }));
  await expect(asked).rejects.toMatchObject({ code: 'storage' });
  await expect.poll(() => view.open).toEqual([]);
});

test('an answer never shows before it is on disk', async () => {
  const { call, answer, hold, project, store } = heldDesk();
  const { id } = await call('create_decision', TABS);
  const release = hold();
  const answered = answer(id, 'yes');
  await expect.poll(() => project.names('.local/writes')).toHaveLength(1);
  const seen = store.readAhead((files) => ({
    open: scanOpen(files).packets.length,
    onDisk: project.names('resolved').length,
  }));
  release();
  await answered;
  expect(await seen).toEqual({ open: 0, onDisk: 1 });
});
