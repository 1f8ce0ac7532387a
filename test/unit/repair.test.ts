import { expect, test } from 'vitest';
import { checkedInput, findOperation } from '../../src/operations/run';

const checked = (name: string, input: unknown) => checkedInput(findOperation(name), input);
const suggestions = ['a', 'b'].map((value) => ({ value, label: value }));
const topic = { id: '1', problem: 'Which?', suggestions, allowCustom: false };

test.each<[string, unknown]>([
  ['the whole input as a string', JSON.stringify(JSON.stringify({ decisions: [topic] }))],
  ['an array as a string', { decisions: JSON.stringify([topic]) }],
  ['items as strings', { decisions: [JSON.stringify(topic)] }],
  ['one item for an array', { decisions: topic }],
  ['bare suggestions', { decisions: [{ ...topic, suggestions: ['a', { label: 'b' }] }] }],
  ['a number for text, and text for a flag', { decisions: [{ ...topic, id: 1, allowCustom: 'False' }] }],
  ['other names', { questions: [{ ID: '1', question: 'Which?', options: suggestions, allow_custom: false }] }],
  [
    'null, blank and unknown fields',
    { title: '', listId: null, explanation: 'x', decisions: [{ ...topic, label: ' ' }] },
  ],
])('mends %s', (_name, input) => {
  expect(checked('collect_decisions', input)).toEqual({ decisions: [topic] });
});

test('keeps the digits of a long number, and text that only looks like JSON', () => {
  expect(checked('add_task', '{"id": 12345678901234567890, "title": "[1]"}')).toEqual({
    id: '12345678901234567890',
    title: '[1]',
  });
});

test('a field under its own name beats one under another', () => {
  expect(checked('withdraw_decision', { listId: 'L-1', id: 'D-1' })).toEqual({ id: 'D-1' });
});

test("keeps the user's words under a name from another operation", () => {
  expect(checked('resolve_decision', { id: 'D-1', reason: 'Cheap' })).toEqual({ id: 'D-1', rationale: 'Cheap' });
  const answers = [{ id: '1', value: 'a' }];
  expect(checked('collect_decisions', { decisions: [topic], answers })).toMatchObject({ initialAnswers: answers });
});

const circle: any = {};
circle.self = circle;

test.each<[string, unknown, string]>([
  [
    'ask_decision',
    { question: 'Q', recommendation: 'R', options: 'a, b' },
    'options has the wrong type. Send a JSON array.',
  ],
  [
    'ask_decision',
    { question: 'Q', recommendation: 'R', blocking: 'maybe' },
    'blocking has the wrong type. Send true or false.',
  ],
  [
    'ask_decision',
    { question: 'Q', recommendation: 'R', kind: 'approval' },
    'Send one of: question, permission, input.',
  ],
  ['collect_decisions', { decisions: [topic, { ...topic, problem: '' }] }, 'decisions[1].problem is missing'],
  ['resolve_decision', '{"id": "D-1", "chosen": 3.10}', 'chosen has the wrong type. Send a string.'],
  ['resolve_decision', { id: 'D-1', other: 2 ** 60 }, 'other has the wrong type. Send a string.'],
  ['collect_decisions', { decisions: [{ ...topic, suggestions: [3.9, 3.1] }] }, 'decisions[0].suggestions[0]'],
  ['collect_decisions', circle, 'cannot be written as JSON'],
])('does not guess for %s: %#', (name, input, message) => {
  expect(() => checked(name, input)).toThrow(message);
});
