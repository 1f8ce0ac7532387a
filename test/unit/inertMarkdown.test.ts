import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { readPacket } from '../../src/core/readPacket';
import { decisionAsMarkdown, inline, paragraphs, withoutHostActions } from '../../src/review/markdownExport';
import { DecisionSet } from '../../src/store/closed/decisionSet';
import { decision } from '../support/historyShop';

const markdown = new MarkdownIt({ html: true, linkify: true });
const HARMLESS =
  /<\/?(p|br|em|strong|s|code|pre|ul|ol|li|blockquote|table|thead|tbody|tr|th|td)( (start|style|class)="[^"]*")?>/g;
const PIECES = [
  ...'\\`*_[]()<>#|~&!-+=.:@/" \t\n1aé',
  ...[
    '**',
    '__',
    '~~',
    '```',
    '    ',
    '\n\n',
    '\n- ',
    '\n  - ',
    '\n1. ',
    '\n> ',
    '\n# ',
    '\n  ```\n',
    '\n> ```',
    '\n>   ',
    '\n   ~~~',
    '\n    ',
    '\n  ',
    '\n2. ',
    '\n\t',
    ' **a\na** ',
    '`a\n<b>`',
    '\n|-|-|\n',
    '\n:-\n',
    '\u2028',
  ],
  ...[
    '&amp;',
    '&#64;',
    'http://',
    '//',
    'www.',
    'a.com',
    '<b>',
    '`<i>|',
    '[a](b)',
    '![a](b)',
    '[a]: b',
    ' *a* ',
    ' **a ',
    '#1',
  ],
];
const texts = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 30 });
const SEEDED = { seed: 5, numRuns: Number(process.env.RUNS ?? 3000) };

test.each([
  [
    'Use **bold**, *slant*, _this_ and ~~not that~~!',
    '<strong>bold</strong>, <em>slant</em>, <em>this</em> and <s>not',
  ],
  ['**Keep `a_b` *as is*, please**: ok', '<strong>Keep <code>a_b</code> <em>as is</em>, please</strong>: ok'],
  [
    '(***Both***) **`x`** **Note:** a',
    '(<em><strong>Both</strong></em>) <strong><code>x</code></strong> <strong>Note:',
  ],
  ['snake_case & R&D -> done!', 'snake_case &amp; R&amp;D -&gt; done!'],
])('%s needs no backslash', (text, html) => {
  expect(inline(text)).toBe(text);
  expect(markdown.render(text)).toContain(html);
});

test.each([
  'src/**/*.ts and lib/**/*.js',
  '*.ts or test*',
  '2 * 3 * 4, 2**3**4',
  '__init__ and _private',
  '~/a ~/b',
  '$(bug) $a$',
])('%s is no formatting', (text) => expect(markdown.renderInline(inline(text))).toBe(text));

test('lists, quotes and tables stay, and a heading becomes bold', () => {
  const kept = 'Why:\n\n- **one**  \n  more\n  1. `a`\n- two\n\n> Said.\n\n| a | b |\n| :-- | --- |\n| `x\\|y` | *z* |';
  expect(paragraphs(kept)).toBe(kept);
  expect(markdown.render(kept)).toMatch(/<ul>.*<ol>.*<blockquote>.*<code>x\|y<\/code>/s);
  expect(paragraphs('## Plan\n* a\r\n        * [x] b')).toBe('**Plan**\n\n* a\n  * \\[x\\] b');
});

test('code stays code, and cannot get out of its fence', () => {
  expect(inline('Use `a_b` - or ``c`d``')).toBe('Use `a_b` - or `` c`d ``');
  const html = markdown.render(paragraphs('See:\n~~~ts <b>\n  a<b>\n```\n# no\n~~~\n![x](y)\n```\n<open>'));
  expect(html).toBe(
    '<p>See:</p>\n<pre><code class="language-ts">&lt;b&gt;\n  a&lt;b&gt;\n```\n# no\n</code></pre>\n<p>![x](y)</p>\n<pre><code>&lt;open&gt;\n</code></pre>\n',
  );
});

test.each([
  '1. Install it:\n   ```sh\n   npm i foo\n\n   a[0]\n   ```\n2. Then run it.',
  '- Top\n    ```js\n    const a = b[0] * 2; // @foo\n    ```\n- Next',
  '- Top\n\n  More.\n\n      a[0]\n\n- Next',
  '> quoted:\n> ```js\n> if (a < b) x_y();\n> ```',
  '> - a\n>   ~~~\n>   <b>\n>   ~~~',
  'Indented:\n\n    def f():\n        return __x__\n\nAfter.',
  'This is **bold that\nwraps** and `code that\nwraps`, then `a` or `b`.',
  '- *one\n  two* `a\n  b`',
])('%j shows as it was written', (text) => {
  expect(markdown.render(paragraphs(text)).replaceAll('<br>', '')).toBe(markdown.render(text));
});

test('a code host finds nothing to act on, and code is left as it is', () => {
  const text = '**Fixes** *#12*, GH-3, _@team_, a@b.example, pkg@2 and `\\@x #1`';
  expect(markdown.renderInline(withoutHostActions(inline(text))).replaceAll('\u200b', '·')).toBe(
    '<strong>Fixes</strong> <em>#·12</em>, GH-·3, <em>@·team</em>, a@·b.example, pkg@2 and <code>\\@x #1</code>',
  );
});

test('any text keeps its words and signs, but for the marks of its formatting', () => {
  const shown = (text: string) => markdown.render(text).replace(HARMLESS, '');
  fc.assert(
    fc.property(texts, (text) => {
      const bare = (html: string) => html.replace(/[\s`*_~]/g, '');
      expect(bare(shown(inline(text)))).toBe(bare(markdown.utils.escapeHtml(text)));
      const words = (html: string) => html.replace(/&gt;|[^a-zé<&[\]@!]/g, '');
      if (!/```|~~~/.test(text)) expect(words(shown(paragraphs(text)))).toBe(words(markdown.utils.escapeHtml(text)));
    }),
    SEEDED,
  );
});

test('no text adds a link, an image, markup, a heading or a mention to an export, or swallows what follows', () => {
  fc.assert(
    fc.property(texts, texts, (line, rationale) => {
      fc.pre(line.trim() !== '');
      const raw = decision(line, [line, `${line}b`], 0, { rationale, files: [line] });
      const packet = readPacket(raw, 'resolved', `${raw.id}.json`, []);
      const html = markdown.render(decisionAsMarkdown(new DecisionSet(), packet));
      expect(html.replace(HARMLESS, '').match(/<[^>]*>/g)).toEqual(['<h3>', '</h3>']);
      expect(html.replace(/<code[^>]*>[^<]*/g, '')).not.toMatch(/(?<![a-z0-9])@[a-z0-9]|#\d/i);
      expect(html.endsWith(`(<code>${raw.id}</code>)</li>\n</ul>\n`)).toBe(true);
    }),
    SEEDED,
  );
});
