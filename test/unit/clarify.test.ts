import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ClarifyParser, onlyBlock, parseClarify, type Segment } from '../../src/core/clarify';

const JSON_TEXT = '{"question": "Which store?", "options": ["Postgres", "Redis"], "open_ended": false}';
const wrap = (inside: string | object) =>
  `<<<CLARIFY>>>\n${typeof inside === 'string' ? inside : JSON.stringify(inside)}\n<<<END>>>`;
const BLOCK = wrap(JSON_TEXT);
const STORE = { question: 'Which store?', options: ['Postgres', 'Redis'], allowsTyping: false };

function merged(segments: Segment[]) {
  const result: Segment[] = [];
  for (const segment of segments) {
    const last = result.at(-1);
    if (segment.kind === 'text' && last?.kind === 'text') last.text += segment.text;
    else result.push({ ...segment });
  }
  return result;
}

function streamed(chunks: string[]) {
  const parser = new ClarifyParser();
  return merged([...chunks.flatMap((chunk) => parser.push(chunk)), ...parser.end()]);
}

describe('a block is found', () => {
  test.each(
    Object.entries({
      alone: BLOCK,
      'with prose around it': `One thing first.\n\n${BLOCK}\nThanks.`,
      'with prose on the line of its end marker': `${BLOCK} Tell me which.`,
      'with CRLF': `Hello\n${BLOCK}\n`.replaceAll('\n', '\r\n'),
      'after a byte-order mark': `\ufeff${BLOCK}`,
      'on one line': `<<<CLARIFY>>>${JSON_TEXT}<<<END>>>`,
      'with a fence inside': wrap(`\`\`\`json\n${JSON_TEXT}\n\`\`\``),
      'with a fence inside that is never closed': wrap(`\`\`\`json\n${JSON_TEXT}`),
      'with a tilde fence inside': wrap(`~~~\n${JSON_TEXT}\n~~~~`),
      'with a trailing comma': wrap(JSON_TEXT.replace('}', ',}')),
      'with options as objects, repeated or blank': wrap({
        question: ' Which store? ',
        options: [{ label: 'Postgres' }, 'Redis', 'Redis ', ''],
      }),
      'after a sample that quotes another': `\`\`\`\n${wrap('{}')}\n\`\`\`\n${BLOCK}`,
      'after a sample in a list item': `1. \`\`\`sh\n   ls\n   \`\`\`\n\n${BLOCK}`,
      'after inline code in triple backticks': `\`\`\`ls\`\`\` lists files.\n${BLOCK}`,
    }),
  )('%s', (_name, message) => {
    expect(onlyBlock(message)).toEqual(STORE);
    expect(streamed([...message])).toEqual(merged(parseClarify(message)));
  });

  test('whose question mentions the markers', () => {
    const question = 'Keep <<<CLARIFY>>> and <<<END>>> and ```?';
    expect(onlyBlock(wrap(JSON.stringify({ question, options: ['A', 'B'] }, null, 2))).question).toBe(question);
  });
});

test.each(
  Object.entries({
    'a fence': `Write this:\n\`\`\`text\n${BLOCK}\n\`\`\``,
    'a tilde fence': `~~~\n\`\`\`\n${BLOCK}\n~~~`,
    'a long fence round a short one': `\`\`\`\`md\n\`\`\`\n${BLOCK}\n\`\`\`\n\`\`\`\``,
    'a fence that holds an indented one': `\`\`\`\n    \`\`\`\n${BLOCK}\n\`\`\``,
    'a fence in a list item': `- \`\`\`\n${BLOCK.replace(/^/gm, '  ')}\n  \`\`\``,
    'a fence that never closes': `\`\`\`\n${BLOCK}`,
    'an indented sample': `Like so:\n\n${BLOCK.replace(/^/gm, '    ')}`,
    'a quotation': BLOCK.replace(/^/gm, '> '),
    'inline code': 'Start with `<<<CLARIFY>>>` and end with `<<<END>>>`',
  }),
)('a block in %s is only text', (_name, message) => {
  expect(merged(parseClarify(message))).toEqual([{ kind: 'text', text: message }]);
});

test.each([
  [['A', 'B'], false, ['A', 'B'], false],
  [['A', 'Other'], false, ['A'], true],
  [['A', 'B', 'other (please specify)'], false, ['A', 'B'], true],
  [['A', 'Other people decide'], false, ['A', 'Other people decide'], false],
  [[], true, [], true],
  [undefined, 'true', [], true],
])('options %j with open_ended %j give the buttons %j and typing %j', (sent, open_ended, options, allowsTyping) => {
  expect(onlyBlock(wrap({ question: 'Q?', options: sent, open_ended }))).toEqual({
    question: 'Q?',
    options,
    allowsTyping,
  });
});

test.each([
  [wrap('{"question": "Q?", '), /not valid JSON/],
  [wrap('[]'), /not a JSON object/],
  [wrap({ options: ['A', 'B'] }), /no "question"/],
  [wrap({ question: 'Q?', options: 'A or B' }), /not an array/],
  [wrap({ question: 'Q?', options: [3.9, 3.1] }), /not text/],
  [wrap({ question: 'Q?', options: ['A', null] }), /not text/],
  [wrap({ question: 'Q?', options: [] }), /fewer than two options/],
  [`<<<CLARIFY>>>\n${JSON_TEXT}`, /no <<<END>>> line/],
])('the broken block %j is kept whole, and its fault named', (message, cause) => {
  expect(parseClarify(message)).toMatchObject([{ kind: 'broken', text: message }]);
  expect(() => onlyBlock(message)).toThrow(
    expect.objectContaining({ code: 'invalid_input', message: expect.stringMatching(cause) }),
  );
});

test('no block, two blocks and too many options are refused by name', () => {
  expect(() => onlyBlock('Hello')).toThrow(/no clarify block/);
  expect(() => onlyBlock(`${BLOCK}\n${BLOCK}`)).toThrow(/2 clarify blocks/);
  const options = Array.from({ length: 51 }, (_, index) => `Option ${index}`);
  expect(() => onlyBlock(wrap({ question: 'Q?', options }))).toThrow(expect.objectContaining({ code: 'too_large' }));
});

test('prose streams at once, and only what may be a marker is held back', () => {
  const parser = new ClarifyParser();
  expect(parser.push('One thi')).toEqual([{ kind: 'text', text: 'One thi' }]);
  expect(parser.push('ng.\n<<<CLA')).toEqual([{ kind: 'text', text: 'ng.\n' }]);
  expect(parser.push('SH')).toEqual([{ kind: 'text', text: '<<<CLASH' }]);
});

test('a long line streams whole, as prose and as a block', () => {
  const long = 'word '.repeat(60_000).trim();
  const block = `<<<CLARIFY>>>${JSON.stringify({ question: long, open_ended: true })}<<<END>>>`;
  expect(streamed(`${long}\n${block}`.match(/[^]{1,4}/g)!)).toEqual([
    { kind: 'text', text: `${long}\n` },
    { kind: 'block', text: block, block: { question: long, options: [], allowsTyping: true } },
  ]);
});

test('any chunking of a message parses as the whole does, and no character is lost', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', '\r\n', `\n${BLOCK}\n`, BLOCK, '<<<CLARIFY>>>', '<<<END>>>', '<<<', JSON_TEXT),
    fc.constantFrom('\n', '```', '```json\n', '~~~', '`', ' ', '    ', '- ', '\ufeff', '😀', '{'),
    fc.string({ maxLength: 5 }),
  );
  const kinds = new Set<string>();
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 25 }), fc.array(fc.nat(15), { minLength: 1 }), (pieces, sizes) => {
      const message = pieces.join('');
      const chunks = [];
      for (let at = 0, turn = 0; at < message.length; turn++)
        chunks.push(message.slice(at, (at += [...sizes, 1][turn % (sizes.length + 1)]!)));
      const whole = merged(parseClarify(message));
      expect(streamed(chunks)).toEqual(whole);
      expect(whole.map(({ text }) => text).join('')).toBe(message);
      for (const { kind } of whole) kinds.add(kind);
    }),
    { seed: 4, numRuns: 3000 },
  );
  expect([...kinds].sort()).toEqual(['block', 'broken', 'text']);
});
