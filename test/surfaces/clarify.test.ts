import { expect, test } from 'vitest';
import { desk, scratchProject } from '../support/desk';

const message = (block: object) => ({ text: `One thing.\n<<<CLARIFY>>>\n${JSON.stringify(block)}\n<<<END>>>\n` });
const STORE = message({ question: 'Which store?', options: ['Postgres', 'Redis'], open_ended: false });

test("a script waits on a block, and gets the choice as the user's next message", async () => {
  const { project, answer } = desk();
  const waiting = project.call('clarify', STORE, []);
  await expect.poll(() => project.names('pending')).toHaveLength(1);
  const [{ id }] = project.packets('pending');
  await expect(answer(id, { picks: [], text: 'SQLite' })).rejects.toThrow(/no typed answer/);
  await answer(id, 'redis');
  expect(await waiting).toMatchObject({
    status: 'complete',
    reply: 'Redis',
    answers: [{ decisionId: id, via: 'panel' }],
  });
  expect(project.packets('resolved')).toMatchObject([{ title: 'Which store?', chosen: 'redis' }]);
});

test('a retried block is one question, and is a new one once its reply was delivered', async () => {
  const { call, answer } = desk();
  const open = message({ question: 'Which name?', options: [], open_ended: true });
  const first = await call('clarify', open);
  expect(first.reply).toBeUndefined();
  expect((await call('clarify', open)).id).toBe(first.id);
  expect((await call('clarify', STORE)).id).not.toBe(first.id);
  await answer(first.pending[0].decisionId, { picks: [], text: 'Basket' });
  expect(await call('wait_for_decisions', { id: first.id })).toMatchObject({ reply: 'Basket' });
  expect(await call('clarify', open)).toMatchObject({ status: 'waiting', answers: [] });
});

test('a text without exactly one good block is refused, and writes nothing', async () => {
  const project = scratchProject();
  for (const [text, cause] of [
    ['Hello', 'no clarify block'],
    [STORE.text + STORE.text, '2 clarify blocks'],
    [STORE.text.replace('}', ''), 'not valid JSON'],
  ])
    expect((await project.call('clarify', { text })).error).toEqual({
      code: 'invalid_input',
      message: expect.stringContaining(cause!),
    });
  expect(project.names('')).toEqual([]);
});
