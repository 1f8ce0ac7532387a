import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blobText } from '../../src/review/changedFiles';
import { workOf } from '../../src/review/work';
import { requirePacket } from '../../src/store/packets';
import { desk, repositoryDesk, type Desk } from '../support/desk';

/** Signs a task off at a desk, and returns how to look at its work from the viewer's. */
async function signOff(at: Desk, viewer: Desk = at) {
  await at.call('add_task', { id: 'a', title: 'Launch' });
  const { approvalId } = await at.call('complete_task', { id: 'a', summary: 'Done' });
  const packet = requirePacket(at.store.peek(), approvalId);
  const work = (base?: string) => workOf(viewer.store.peek(), packet, base);
  return { work, paths: async (base?: string) => (await work(base)).files.map(({ path }) => path) };
}

function commitFile({ project }: Desk, file: string, text = file) {
  project.write(file, text);
  project.git('add', file);
  project.git('commit', '-qm', file);
}

test('the work of a worktree runs from the fork to its files, and to its branch once it has left', async () => {
  const main = repositoryDesk();
  for (const file of ['old name.txt', 'gone.txt']) commitFile(main, file);
  const side = main.worktree('side');
  commitFile(main, 'later-on-main.txt');
  commitFile(side, 'committed.txt');
  side.project.git('mv', 'old name.txt', 'neu "ü".txt');
  side.project.git('rm', '-q', 'gone.txt');
  side.project.write('untracked.txt', 'new');
  const { work, paths } = await signOff(side, main);

  const { top, files } = await work();
  expect(top).toBe(side.project.root);
  expect(await paths()).toEqual(['committed.txt', 'gone.txt', 'neu "ü".txt', 'untracked.txt']);
  expect(files[1].after).toBeUndefined();
  expect(await blobText(top, files[2].before!.blob!)).toBe('old name.txt');

  side.project.git('reset', '-q', '--hard');
  side.project.git('switch', '-qc', 'next');
  commitFile(side, 'next-task.txt');
  expect(await paths()).toEqual(['committed.txt']);
  main.project.git('worktree', 'remove', '--force', side.project.root);
  expect(await paths()).toEqual(['committed.txt']);
  main.project.git('merge', '-q', '--no-edit', 'side');
  expect(await work()).toMatchObject({ files: [], whyEmpty: expect.stringContaining('merged') });
  main.project.git('branch', '-D', 'side');
  expect((await work()).whyEmpty).toContain('"side" is not here any more');
});

test("a worktree is compared with the main checkout's branch, unless a setting names another", async () => {
  const main = repositoryDesk();
  main.project.git('switch', '-qc', 'release');
  commitFile(main, 'release.txt');
  const side = main.worktree('side');
  side.project.write('work.txt', 'new');
  const { paths } = await signOff(side, main);
  expect(await paths()).toEqual(['work.txt']);
  expect(await paths('main')).toEqual(['release.txt', 'work.txt']);
  await expect(paths('--nothing')).rejects.toThrow('decisionPanel.git.baseBranch');
});

test('a task is not hidden by the next one that the main checkout builds on it', async () => {
  const main = repositoryDesk();
  main.project.git('switch', '-qc', 'first');
  commitFile(main, 'first.txt');
  const { paths } = await signOff(main);
  main.project.git('switch', '-qc', 'second');
  commitFile(main, 'second.txt');
  expect(await paths()).toEqual(['first.txt']);
});

test('on the base branch it is the uncommitted work, and else the commits since the task was added', async () => {
  const main = repositoryDesk();
  commitFile(main, 'before.txt');
  main.worktree('nested', join(main.project.root, '.claude/worktrees/nested'));
  const { paths } = await signOff(main);
  expect(await paths()).toEqual([]);
  main.project.write('work.txt', 'new');
  expect(await paths()).toEqual(['work.txt']);
  main.project.git('add', 'work.txt', '.paqad');
  const env = { ...process.env, GIT_COMMITTER_DATE: new Date(Date.now() + 60_000).toISOString() };
  execFileSync('git', ['commit', '-qm', 'Work'], { cwd: main.project.root, env });
  expect(await paths()).toEqual(['work.txt']);
});

test('before the first commit all is work, and without git it says so', async () => {
  const fresh = desk();
  fresh.project.initGit().write('first.txt', 'new');
  expect(await (await signOff(fresh)).paths()).toEqual(['first.txt']);
  await expect((await signOff(desk())).work()).rejects.toThrow('not in a git repository');
});
