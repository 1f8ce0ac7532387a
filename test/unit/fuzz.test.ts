// Damaged forms of good input must end in a result or a coded error, and never in a crash.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onlyBlock } from '../../src/core/clarify';
import { FOLDERS } from '../../src/core/packet';
import { readPacket } from '../../src/core/readPacket';
import { readTask } from '../../src/core/task';
import { resolved } from '../../src/core/transitions';
import { CATALOGUE } from '../../src/operations/catalogue';
import { checkedInput } from '../../src/operations/run';
import { CodedError } from '../../src/util/errors';
import { decodeText, formatJson, parseJson } from '../../src/util/json';
import { CHECKOUT, openPacket, resolvedPacket, richPacket } from '../support/samples';

const RUNS = { seed: 1, numRuns: 3000 };
const ODD = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, '', 'other', 'sqs', '__proto__', '[]', '{"a"', '31 Feb 2026', 1e300, { toString: 1 }, [
    [],
  ]),
);
const SCRAPS = [
  '',
  '"',
  '\\',
  '{',
  '}',
  '[',
  ']',
  ',',
  ':',
  '/*',
  '//',
  '\n',
  '\0',
  '1e999',
  '```',
  '<<<END>>>',
  '\ud800',
];

function slotsIn(value: any): [object: any, key: string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key): [any, string][] => [[value, key], ...slotsIn(value[key])]);
}

/** One of the samples, with a few of its values, at any depth, replaced. */
function altered(samples: object[]) {
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(fc.tuple(fc.nat(), ODD), { maxLength: 3 }))
    .map(([sample, edits]) => {
      const copy = structuredClone(sample);
      const slots = slotsIn(copy);
      for (const [at, value] of edits) slots[at % slots.length][0][slots[at % slots.length][1]] = value;
      return JSON.stringify(copy, null, 2);
    });
}

function damaged(texts: fc.Arbitrary<string>) {
  const cuts = fc.array(fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom(...SCRAPS)), { maxLength: 2 });
  const cut = (text: string, [at, length, scrap]: [number, number, string]) =>
    text.slice(0, at % text.length) + scrap + text.slice((at % text.length) + length);
  return fc.tuple(texts, cuts).map(([text, list]) => list.reduce(cut, text));
}

function fuzz<T>(inputs: fc.Arbitrary<T>, read: (input: T) => unknown) {
  const ends = { results: 0, errors: 0 };
  const attempt = (input: T) => {
    try {
      read(input);
      ends.results++;
    } catch (error) {
      if (!(error instanceof CodedError)) throw error;
      expect(['invalid_input', 'too_large', 'needs_human']).toContain(error.code);
      ends.errors++;
    }
  };
  fc.assert(fc.property(inputs, attempt), RUNS);
  expect(Math.min(ends.results, ends.errors)).toBeGreaterThan(50);
}

const id = 'D-1';
const collection = { id: 'L-1', topic: 'a', position: 1, size: 2 };
const PACKETS = altered([
  openPacket({ id, multi_select: true, collection, discussion: [{ at: '2026-01-01', by: 'a', text: 'b' }], task: 't' }),
  resolvedPacket({ id, selected: ['sqs'], resolved_by: { via: 'cli' }, files: ['a'], supersedes: 'D-2' }),
  richPacket({ decision_id: id, human_response: { chosen_option_key: 'new', responded_at: '2026-01-01' } }),
]);

test('the packet reader', () => {
  const bytes = fc
    .tuple(damaged(PACKETS), fc.constantFrom<BufferEncoding>('utf8', 'utf16le'))
    .map(([text, encoding]) => Buffer.from(text, encoding));
  fuzz(fc.tuple(fc.oneof(bytes, bytes, bytes, fc.uint8Array()), fc.constantFrom(...FOLDERS)), ([content, folder]) =>
    readPacket(parseJson(decodeText(content)), folder, `${id}.json`, []),
  );
});

test('whatever reads as open can be answered, and reads back with that answer', () => {
  fuzz(fc.tuple(PACKETS, fc.nat(), fc.boolean()), ([text, pick, types]) => {
    const packet = readPacket(parseJson(text), 'pending', `${id}.json`, []);
    const option = types && packet.allowCustom ? undefined : packet.options[pick % packet.options.length];
    const choice = option ? { picks: [option.key] } : { picks: [], text: 'Typed' };
    const readBack = () => {
      const written = formatJson(resolved(packet, choice, '', { at: '2026-01-01T00:00:00.000Z', via: 'cli' }));
      return readPacket(parseJson(written), 'resolved', `${id}.json`, []).answer;
    };
    expect(readBack).not.toThrow();
    expect(readBack()).toMatchObject({ picks: choice.picks, typed: choice.text, label: option?.label ?? 'Typed' });
  });
});

test('the task reader', () => {
  const task = { id: 't', title: 'T', description: 'D', auto_ok: true, created_at: '2026-01-01', summary: 'S' };
  fuzz(damaged(altered([task])), (text) => readTask(parseJson(text), 't.json', []));
});

test('the clarify parser', () => {
  const blocks = altered([{ question: 'Which?', options: ['A', 'B', 'Other'], open_ended: false }]);
  fuzz(damaged(blocks.map((json) => `Before.\n<<<CLARIFY>>>\n${json}\n<<<END>>>\n`)), onlyBlock);
});

test('the argument repair, whose result needs no more repair', () => {
  const inputs = altered([
    { ...CHECKOUT, initialAnswers: [{ id: 'scope', values: ['cart'], wasCustom: false }] },
    { title: 'T', options: openPacket().options, files: ['a'], limit: 3 },
    {
      id,
      chosen: 'a',
      selected: ['b'],
      question: 'Q',
      recommendation: 'R',
      kind: 'input',
      blocking: true,
      autoOk: false,
    },
  ]);
  fuzz(fc.tuple(fc.constantFrom(...CATALOGUE), damaged(inputs)), ([operation, text]) => {
    const repaired = checkedInput(operation, text);
    expect(checkedInput(operation, repaired)).toEqual(repaired);
  });
});

test('the careful JSON reader agrees with JSON.parse', () => {
  const agrees = (json: string) =>
    expect(JSON.stringify(JSON.parse(formatJson(parseJson(`// comment\n${json}`))))).toBe(json);
  fc.assert(
    fc.property(fc.json({ maxDepth: 4, stringUnit: 'binary' }), (json) => void agrees(json)),
    { ...RUNS, numRuns: 500 },
  );
});
