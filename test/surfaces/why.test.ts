import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchProject } from '../support/desk';
import { decision, shopHistory } from '../support/historyShop';
import { needs } from '../support/needs';
import { CLI, start } from '../support/project';

test('why lists the decisions behind a line, a range, a file or a folder, from any folder', async () => {
  const project = scratchProject();
  const { storage, guests, prices, queue } = shopHistory(project);
  const [hash, day] = [project.git('rev-parse', 'HEAD~'), (packet: any) => packet.resolved_at.slice(0, 10)];
  expect(await project.cli(['why', 'src/cart.ts:2'])).toMatchObject({
    code: 0,
    stderr: '',
    stdout: `${storage.id}  ${day(storage)}  added in ${hash.slice(0, 7)} Keep carts in Postgres
  Where are carts stored?
  → Postgres
    We back it up already, and carts are small.

${guests.id}  ${day(guests)}  names this file
  Must shoppers sign in?
  → No, allow guests
    Half of them leave at the sign-in form.
`,
  });
  const inSrc = async (place: string) =>
    (await start(process.execPath, [CLI, 'why', place, '--json'], '', { cwd: join(project.root, 'src') })).json;
  for (const place of ['cart.ts:2', '../src/cart.ts:2:14', 'src/cart.ts#L2', `${project.root}/src/cart.ts:2`])
    expect(await inSrc(place)).toMatchObject([
      { id: storage.id, title: storage.title, answer: 'Postgres', link: 'commit', commit: { hash } },
      { id: guests.id, title: guests.title, answer: 'No, allow guests', link: 'file' },
    ]);
  for (const place of ['cart.ts:1-2', 'cart.ts', '.'])
    expect(await inSrc(place)).toMatchObject([storage, queue, prices, guests].map(({ id }) => ({ id })));

  project.write('notes:2', 'New.\n');
  expect((await project.cli(['why', 'notes:2', '--json'])).json).toEqual([]);
  expect((await project.cli(['why', 'notes:2'])).stdout).toContain('No decision was found for notes:2.');
});

test('a rule is marked, and so is one that was retired', async () => {
  const project = scratchProject().initGit();
  const fields = { files: ['*.ts'], standing: true };
  const [rule, old] = [decision('Stands', ['A'], 0, fields), decision('Ended', ['B'], 0, fields)];
  const end = decision('Ended', ['B'], 0, { files: ['*.ts'], retired: true, supersedes: old.id });
  project.write('a.ts', 'a\n');
  project.commit('Start');
  for (const packet of [rule, old, end]) project.writePacket('resolved', packet);
  const { json } = await project.cli(['why', 'a.ts', '--json']);
  expect(json).toMatchObject([
    { id: rule.id, standing: true },
    { id: end.id, retired: true },
    { id: old.id, retired: true, superseded_by: end.id },
  ]);
  expect(json[2].standing).toBeUndefined();
  expect((await project.cli(['why', 'a.ts'])).stdout).toMatch(/ rule · names.*retires a rule · .*retired rule · /s);
});

test('a bad place is an error that names its cause', async () => {
  const [project, outside] = [scratchProject(), scratchProject()];
  shopHistory(project);
  outside.write('a.ts', 'a\n');
  for (const [place, cause] of [
    ['src/nope.ts:2', 'There is no file "src/nope.ts".'],
    ['', 'There is no file'],
    ...['0', '-1', 'two', '3-2', '', '1.5'].map((lines) => [`src/cart.ts:${lines}`, 'names no lines']),
    ['src/cart.ts:4', 'There is no line 4: the file has 3 lines.'],
    ['src:1', 'Only a file has lines'],
    [join(outside.root, 'a.ts'), 'is outside the project'],
  ])
    expect(await project.cli(['why', place, '--json'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
});

test('without git, it lists what names the file, and says why that may not be all', async () => {
  needs('git');
  const project = scratchProject();
  const packet = decision('Q', ['A'], 0, { files: ['a.ts'] });
  project.write('a.ts', 'a\n');
  project.writePacket('resolved', packet);
  const ask = (options = {}) => project.cli(['why', 'a.ts:1', '--json'], '', options);
  const found = (cause: string) => ({ code: 0, json: [{ id: packet.id }], stderr: expect.stringContaining(cause) });
  expect(await ask()).toMatchObject(found('not in a git repository'));
  project.initGit();
  expect(await ask({ env: { PATH: project.root } })).toMatchObject(found('Git is not installed'));
});
