import { expect, test } from 'vitest';
import { readPacket } from '../../src/core/readPacket';
import { decidedOf } from '../../src/review/histories';
import { findPrecedents } from '../../src/review/precedents';
import { desk } from '../support/desk';
import { decision } from '../support/historyShop';

const EARLIER = [
  decision('Where should sessions be stored?', ['Postgres', 'Redis']),
  decision('Which date library do we use?', ['date-fns', 'Luxon']),
  decision('Should we add a dark theme?', ['Yes', 'No']),
  decision('How long do we keep audit logs?', ['30 days', 'One year']),
  decision('用户会话应该保存在哪里？', ['数据库', '内存']),
];

async function precedents(title: string, labels: string[], earlier = EARLIER, fields: object = {}) {
  const { project, store } = desk();
  for (const packet of earlier) project.writePacket('resolved', packet);
  const raw = decision(title, labels, 0, { status: 'pending', ...fields });
  const found = await findPrecedents(decidedOf(store), readPacket(raw, 'pending', `${raw.id}.json`, []));
  return found.map((packet) => packet.title);
}

test.each([
  ['Where should carts be stored?', ['Postgres', 'Redis'], 0],
  ['Session storage', ['Redis', 'A signed cookie'], 0],
  ['Pick a library for dates', ['Day.js', 'Temporal'], 1],
  ['Retention of audit logs', ['90 days', 'For ever'], 3],
  ['会话保存在哪里？', ['数据库', '文件'], 4],
])('%s has one precedent', async (title, labels, index) => {
  expect(await precedents(title, labels)).toEqual([EARLIER[index].title]);
});

test.each([
  ['Should we add a changelog?', ['Yes', 'No']],
  ['Which chart library do we use?', ['D3', 'Chart.js']],
  ['How long may a password be?', ['64', '128']],
  ['Where should the logo go?', ['Left', 'Right']],
  ['按钮应该是什么颜色？', ['红色', '蓝色']],
])('%s has none', async (title, labels) => {
  expect(await precedents(title, labels)).toEqual([]);
});

test('there are at most three, and a replaced one is none', async () => {
  const ask = (title: string, fields = {}) => decision(title, ['Postgres', 'Redis'], 0, fields);
  const old = ask('Cart storage');
  const earlier = [old, ask('Cart storage, again', { supersedes: old.id })];
  expect(await precedents(old.title, ['Postgres', 'Redis'], earlier)).toEqual(['Cart storage, again']);
  const many = Array.from({ length: 6 }, () => ask(old.title));
  expect(await precedents(old.title, ['Postgres', 'Redis'], many)).toHaveLength(3);
});

test("a list's own topics and sign-offs are no precedents", async () => {
  const collection = { id: 'L-1', topic: 'a' };
  const labels = ['Postgres', 'Redis'];
  const earlier = [
    decision('Cart storage', labels, 0, { collection }),
    decision('Cart storage', labels, 0, { kind: 'approval' }),
  ];
  expect(await precedents('Cart storage', labels, earlier, { collection })).toEqual([]);
  expect(await precedents('Cart storage', labels, earlier)).toHaveLength(1);
});
