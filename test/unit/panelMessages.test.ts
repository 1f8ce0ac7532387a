import { expect, test } from 'vitest';
import { checkedMessage } from '../../src/editor/panel/messages';

const CONFIRM = {
  type: 'confirm',
  serial: 1,
  list: 'L-1 /project',
  id: 'D-1',
  wording: 'w',
  picks: ['a'],
  rationale: '',
};

test("a page's message is accepted only in its exact form", () => {
  expect(checkedMessage(CONFIRM)).toEqual(CONFIRM);
  const refused = [
    null,
    'confirm',
    { type: 'constructor' },
    { ...CONFIRM, id: '../../x' },
    { ...CONFIRM, picks: 'a' },
    { ...CONFIRM, wording: undefined },
    { type: 'command', serial: 1, command: 'workbench.action.quit' },
    { type: 'edit', serial: 1, list: '', id: 'D-1', draft: { text: 1 } },
  ];
  for (const message of refused)
    expect(() => checkedMessage(message)).toThrow(expect.objectContaining({ code: 'invalid_input' }));
  expect(() => checkedMessage({ ...CONFIRM, picks: Array(51).fill('a') })).toThrow(/limit of 50/);
});
