import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handOverText } from '../../src/inbox/sentences';
import { renameTask } from '../../src/operations/actions/tasks';
import { desk, repositoryDesk, scratchProject, type Desk } from '../support/desk';
import { inboxOn } from '../support/inbox';
import { Project } from '../support/project';

let asked = 0;

function ask(at: Desk, askedBy: string, problem: string) {
  const decisions = [{ id: 'q', problem, suggestions: ['Yes', 'No'] }];
  at.passTime(++asked * 1000);
  return at.call('collect_decisions', { decisions }, { askedBy }).finally(() => at.passTime(-asked * 1000));
}

function inboxOver(main: Desk, ...others: Desk[]) {
  const stores = others.map(({ store }) => store);
  return inboxOn(main.store, undefined, stores);
}

test('one asker in one checkout is not told its branch, until the checkout leaves it', async () => {
  const main = repositoryDesk();
  for (const problem of ['One?', 'Two?']) await ask(main, 'Codex', problem);
  const { view, read } = inboxOver(main);
  await read();
  expect(view().list!.origin).toBeUndefined();
  expect(view().queue).toMatchObject([{ heading: undefined, branch: undefined }]);
  main.project.git('switch', '-qc', 'other');
  await read();
  expect(view().list!.origin).toEqual({ branch: 'main', left: true });
});

test('two agents of one product are grouped apart, and keys and answers follow the rows', async () => {
  const main = repositoryDesk();
  const [a, b] = [main.worktree('a'), main.worktree('b')];
  for (const round of [1, 2]) for (const [name, at] of Object.entries({ a, b })) await ask(at, 'Codex', name + round);
  const { view, read, send, inbox } = inboxOver(main, a, b);
  await read();
  expect(view().list!.origin).toEqual({ branch: 'a' });
  expect(view().queue.map(({ title, heading }) => [title, heading])).toEqual([
    ['a2', { asker: 'Codex', branch: 'a' }],
    ['b1', { asker: 'Codex', branch: 'b' }],
    ['b2', undefined],
  ]);
  expect(handOverText(inbox.state.inHand!)).toContain(a.project.root);
  const question = () => view().list!.topic!.question;
  await send('step', { by: 1 });
  expect(question()).toBe('a2');
  await send('step', { by: -1 });
  for (const next of ['a2', 'b1', 'b2']) {
    await send('confirm', { picks: [view().list!.topic!.options[0].key], rationale: '' });
    expect(question()).toBe(next);
  }
});

test('checkouts without a branch are told apart by as much of their path as it takes', async () => {
  const main = repositoryDesk();
  const { root } = scratchProject();
  const others = [];
  for (const name of ['ab12', 'cd34']) {
    main.project.git('worktree', 'add', '-q', '--detach', join(root, name, 'shop'));
    others.push(desk({}, new Project(join(root, name, 'shop'))));
    await ask(others.at(-1)!, 'Codex', name);
  }
  const { view, read } = inboxOver(main, ...others);
  await read();
  expect(view().list!.origin).toEqual({ folder: join('ab12', 'shop') });
  expect(view().queue[0].heading).toEqual({ asker: 'Codex', folder: join('cd34', 'shop') });
});

test('a submodule is named with its branch', async () => {
  const [main, library] = [repositoryDesk(), repositoryDesk()];
  main.project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.project.root, 'lib');
  const submodule = desk({}, new Project(join(main.project.root, 'lib')));
  await ask(submodule, 'Codex', 'One?');
  const { view, read } = inboxOver(main, submodule);
  await read();
  expect(view().list!.origin).toEqual({ branch: 'main', folder: 'lib' });
});

test('a sign-off names its branch and follows a rename, and can still be approved', async () => {
  const main = repositoryDesk();
  for (const id of ['a', 'b']) {
    main.passTime(1000);
    main.project.git('switch', '-qc', `task-${id}`);
    await main.call('add_task', { id, title: `Old ${id}` });
    await main.call('complete_task', { id, summary: 'Done' });
  }
  const { view, read, send } = inboxOver(main);
  await read();
  for (const id of ['a', 'b']) await renameTask(main.person, id, `New ${id}`);
  await read();
  expect(view().list).toMatchObject({ origin: { branch: 'task-a' }, topic: { question: 'Is "New a" done?' } });
  expect(view().queue).toMatchObject([{ title: 'Is "New b" done?', branch: 'task-b' }]);
  await send('confirm', { picks: ['approve'], rationale: '' });
  expect(view().notice!.text).toBe('Saved: Approve');
});
