import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseNumberedList } from '../../src/core/numberedList';
import { collectDecisions } from '../../src/operations/collectDecisions';
import { sentTopics } from '../../src/operations/lists/topics';
import { checkedInput } from '../../src/operations/run';

const outline = (text: string) =>
  parseNumberedList(text)?.decisions.map(({ problem, suggestions }) => [
    problem,
    ...suggestions.map(({ label }) => label),
  ]);

test('reads questions, options, the recommendation and context from an agent message', () => {
  const list = parseNumberedList(
    [
      'Before I start, a few things:',
      '',
      '1. **Where should carts be stored?**',
      '   They live in memory today.',
      '   - Postgres (recommended)',
      '   - Redis, which is one',
      '     more service',
      '2. What should the table',
      '   be called?',
    ].join('\r\n'),
  );
  expect(list).toEqual({
    decisions: [
      {
        id: 'where-should-carts-be-stored',
        problem: 'Where should carts be stored?',
        context: 'They live in memory today.',
        suggestions: [
          { value: 'postgres', label: 'Postgres' },
          { value: 'redis-which-is-one-more-service', label: 'Redis, which is one more service' },
        ],
        recommendation: 'postgres',
      },
      { id: 'what-should-the-table-be-called', problem: 'What should the table be called?', suggestions: [] },
    ],
  });
});

test.each([
  '1) Store?\n a) X\n b) Y',
  'Q1: Store?\nA. X\nB. Y',
  '### 1. Store?\n\n* **Option A:** X\n* **Option B:** Y',
  '**1. Store?**\n- [ ] X\n- [ ] Y',
  '(1) Store? (a) X, or (b) Y',
  '1. Store?\n   1. X\n   2. Y',
  '\t1. Store?\n\t\t1. X\n\t\t2. Y',
  '1、Store?\n• X\n• Y\n• y',
])('understands %j', (text) => {
  expect(outline(text)).toEqual([['Store?', 'X', 'Y']]);
});

test('keeps a list whose numbers are aligned right, or tab-indented, at one level', () => {
  expect(outline(' 9. A?\n10. B?\n11. C?')).toEqual([['A?'], ['B?'], ['C?']]);
  expect(outline('\t1. A?\n\t2. B?')).toEqual([['A?'], ['B?']]);
});

test('takes neither a code sample nor a version number for a question', () => {
  const list = parseNumberedList('1. Keep `a ** b`?\n```\n2. step\n- flag\n```\n3.14 is the version.');
  expect(list?.decisions).toMatchObject([
    { problem: 'Keep `a ** b`?', suggestions: [], context: '```\n2. step\n- flag\n```\n3.14 is the version.' },
  ]);
});

test('finds nothing in prose, and refuses a list past the limits', () => {
  expect(parseNumberedList('Should we use Redis? And what about auth?')).toBeUndefined();
  expect(() => parseNumberedList('1. Why?\n'.repeat(201))).toThrow(/at most 200 questions/);
});

test('whatever it finds is a list that collect_decisions accepts', () => {
  const start = fc.constantFrom('1. ', '2) ', '   1. ', '- ', 'a) ', '', '  ', '```', '**3.** ');
  const rest = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 8 }),
    fc.constantFrom('Same?', '(recommended)', '**', 'x (a) y (b) z'),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(start, rest), { maxLength: 20 }), (lines) => {
      const list = parseNumberedList(['1. First?', ...lines.map((parts) => parts.join(''))].join('\n'))!;
      expect(sentTopics('/', checkedInput(collectDecisions, list) as any)).toHaveLength(list.decisions.length);
    }),
    { seed: 4, numRuns: 500 },
  );
});
