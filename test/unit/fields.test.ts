import { expect, test } from 'vitest';
import schema from '../../media/schemas/packet.schema.json';
import { textField, wordingParts, type Field } from '../../src/core/field';
import { OPTION_FIELDS, OPTION_INPUTS, suggestionOf } from '../../src/core/option';
import { ORIGIN_FIELDS, QUESTION_FIELDS, wordingOf } from '../../src/core/question';
import { readPacket } from '../../src/core/readPacket';
import { opened } from '../../src/core/transitions';

const storedNames = (table: Record<string, Field>) => Object.values(table).map(({ stored }) => stored);
const packetOf = (option: any) =>
  readPacket(opened('D-1', { title: 'Which?', options: [option] }, ''), 'pending', 'D-1.json', []);

test("the schema that explains a packet's file describes every field", () => {
  expect(Object.keys(schema.properties)).toEqual(
    expect.arrayContaining(storedNames({ ...QUESTION_FIELDS, ...ORIGIN_FIELDS })),
  );
  expect(Object.keys(schema.properties.options.items.properties)).toEqual(
    expect.arrayContaining(storedNames(OPTION_FIELDS)),
  );
});

test.each(Object.keys(OPTION_INPUTS))(
  "an option's %s comes back as it was sent, and is part of the wording",
  (name) => {
    const plain = { key: 'a', label: 'A' };
    const packet = packetOf({ ...plain, [name]: 'Sent' });
    expect(suggestionOf(packet.options[0])).toEqual({ value: 'a', label: 'A', [name]: 'Sent' });
    expect(wordingOf(packet)).not.toBe(wordingOf(packetOf(plain)));
  },
);

test('a new field changes the wording only of what uses it, so stored lists still match', () => {
  const before = { label: { ...textField('label'), wording: true } };
  const after = { risk: { ...textField('risk'), wording: true }, ...before };
  expect(wordingParts(after, { label: 'A' }, ['label'])).toEqual(wordingParts(before, { label: 'A' }, ['label']));
  expect(wordingParts(after, { label: 'A', risk: 'High' }, ['label'])).toEqual(['A', ['risk', 'High']]);
});
