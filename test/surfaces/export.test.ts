import MarkdownIt from 'markdown-it';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchProject } from '../support/desk';
import { decision, shopHistory } from '../support/historyShop';
import { openPacket } from '../support/samples';

const markdown = new MarkdownIt({ html: true, linkify: true });
const TABLE = ['table', 'thead', 'tr', 'th'];
const tagsOf = (text: string) => new Set([...markdown.render(text).matchAll(/<(\w+)/g)].map(([, tag]) => tag));

test('markdown holds what the branch adds, oldest first', async () => {
  const project = scratchProject();
  const { storage, guests } = shopHistory(project);
  project.writePacket('withdrawn', openPacket({ status: 'withdrawn' }));
  const { stdout } = await project.cli(['export', '--format', 'markdown', '--since', 'main']);
  expect(stdout).toBe(`## Decisions

### Where are carts stored?

**Answer:** Postgres

> We back it up already, and carts are small.

- Not chosen: Redis
- Answered by Test User in the editor, ${storage.resolved_at.slice(0, 10)} (\`${storage.id}\`)

### Must shoppers sign in?

**Answer:** No, allow guests

> Half of them leave at the sign-in form.

- Recommended, but not chosen: Yes
- Files: src/cart.ts
- Answered by Test User in the editor, ${guests.resolved_at.slice(0, 10)} (\`${guests.id}\`)
`);
  await project.cli(['export', '--since', 'main', '--out', 'out/pr.md']);
  expect(readFileSync(join(project.root, 'out/pr.md'), 'utf8')).toBe(stdout);
  expect((await project.cli(['export'])).stdout).toContain('Relayed by an agent working for Test User');
  expect((await project.cli(['export', '--since', 'HEAD'])).stdout).toContain('No decisions were recorded.');
});

test('adr writes one record a decision, and renews the one that a change replaces', async () => {
  const project = scratchProject();
  const { storage } = shopHistory(project);
  const folder = join(project.root, 'docs/decisions');
  const old = `${storage.id}-where-are-carts-stored.md`;
  const record = (name: string) => readFileSync(join(folder, name), 'utf8');
  await project.cli(['export', '--format', 'adr']);
  expect(readdirSync(folder)).toHaveLength(4);
  expect(record(old)).toMatch(
    /^---\nstatus: accepted\ndate: [\d-]+\ndecision-makers: "Test User"\n---\n\n# Where are carts stored\?\n\n## Context and Problem Statement\n.*## Considered Options\n\n- Postgres \(recommended\)\n- Redis\n\n## Decision Outcome\n\nChosen option: "Postgres"/s,
  );

  const change = decision('Carts again', ['Redis'], 0, { supersedes: storage.id });
  project.writePacket('resolved', change);
  const { stdout } = await project.cli(['export', '--format', 'adr', '--since', 'HEAD']);
  expect(stdout.trim().split('\n')).toHaveLength(2);
  expect(record(old)).toContain(`status: superseded by ${change.id}`);
  expect(record(`${change.id}-carts-again.md`)).toContain(`Replaces [${storage.id}](${old}): Postgres`);
});

test("agents' text stays text in both formats", async () => {
  const project = scratchProject();
  const text =
    '../x <img src=x> [a](b) ![c](d) **e** `f` https://example.invalid @team Fixes #12 \u001b[2J\n---\n# h\n\n    code\n1. g\n| a |\n|---|';
  const fields = {
    context: `${text}.`,
    rationale: text,
    category: text,
    files: [text],
    asked_by: text,
    discussion: [
      { by: text, text },
      { by: text, text, role: 'agent' },
    ],
  };
  project.writePacket(
    'resolved',
    decision(text, [text, `${text}!`], 1, { ...fields, resolved_by: { name: text }, supersedes: 'D-404' }),
  );
  const { stdout } = await project.cli(['export']);
  expect(tagsOf(stdout)).toEqual(
    new Set(['h2', 'h3', 'p', 'strong', 'blockquote', 'br', 'ul', 'ol', 'li', 'pre', 'code', ...TABLE]),
  );
  expect(stdout.match(/^#/gm)).toHaveLength(2);
  expect(markdown.render(stdout)).not.toMatch(/@team|Fixes #12/);
  expect(markdown.render(stdout)).toContain('<strong>e</strong> <code>f</code> https');
  expect(stdout).toContain('Replaces `D-404`, which is missing');

  await project.cli(['export', '--format', 'adr', '--out', 'adr']);
  const [name] = readdirSync(join(project.root, 'adr'));
  const [, frontMatter, body] = readFileSync(join(project.root, 'adr', name), 'utf8').split(/^---$/m);
  expect(frontMatter.trim().split('\n')).toHaveLength(3);
  expect(frontMatter + body).not.toContain('\u001b');
  expect(tagsOf(body)).toEqual(new Set(['h1', 'h2', 'p', 'strong', 'br', 'ul', 'ol', 'li', 'pre', 'code', ...TABLE]));
});

test('a rule is marked as one, and a retirement reads as one', async () => {
  const project = scratchProject();
  const on = (day: number, fields: object) =>
    decision('New dependencies?', ['None', 'Any'], 0, { resolved_at: `2026-01-0${day}T00:00:00Z`, ...fields });
  const files = ['**/package.json'];
  const choice = on(1, { files });
  const rule = on(2, { files, standing: true, supersedes: choice.id });
  const end = on(3, { files, retired: true, supersedes: rule.id });
  const wide = on(4, { standing: true });
  for (const packet of [choice, rule, end, wide]) project.writePacket('resolved', packet);
  const entries = (await project.cli(['export'])).stdout.split('### New dependencies? ').slice(1);
  expect(entries[0]).toContain(`- Kept as a rule by \`${rule.id}\``);
  expect(entries[1]).toMatch(
    /^\(retired rule\).*- Rule for: `\*\*\/package.json`\n- Keeps `D-\w+` as a rule\n- Retired by/s,
  );
  expect(entries[2]).toMatch(/^\(retires a rule\)\n\n\*\*No longer a rule:\*\* None\n.*- Retires the rule `D-/s);
  expect(entries[2]).not.toContain('Not chosen');
  expect(entries[3]).toMatch(/^\(rule\).*- Rule for: the whole project/s);

  const paths = (await project.cli(['export', '--format', 'adr'])).stdout.trim().split('\n');
  const records = paths.map((path) => readFileSync(path, 'utf8'));
  expect(records[2]).toMatch(/status: deprecated.*No longer a rule: "None"/s);
  expect(records.map((record) => record.includes('This is a rule'))).toEqual([false, false, false, true]);
});

test('bad requests name their cause, and write nothing', async () => {
  const project = scratchProject();
  const outside = scratchProject();
  shopHistory(project);
  symlinkSync(outside.root, join(project.root, 'docs'));
  for (const [args, cause] of [
    [['--format', 'pdf'], 'markdown, adr'],
    [['--since', 'nope'], '"nope" is not a branch'],
    [['--since=--output=leak'], 'is not a branch'],
    [['--format', 'adr', '--out', '.paqad/decisions/resolved'], 'holds packets only'],
    [['--out', 'src'], '"src" is a folder. Name a file, such as "src/decisions.md", or add --format adr.'],
    [['--out', 'new/'], '"new/" is a folder'],
    [['--out', ''], '--out needs a path'],
    [['--format', 'adr', '--out', 'src/cart.ts'], '"src/cart.ts" is a file, and --format adr writes a folder'],
    [
      ['--out', 'src/cart.ts/a/pr.md'],
      'Cannot write "src/cart.ts/a/pr.md": a file is where one of its folders would be.',
    ],
    [['--format', 'adr', '--out', 'src/cart.ts/adr'], 'a file is where one of its folders would be'],
    [['--out', 'x'.repeat(300)], 'name too long.'],
    [['--format', 'adr'], 'docs leads out of the project'],
  ] as const)
    expect(await project.cli(['export', ...args])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  expect(project.git('status', '--porcelain')).toBe('?? docs');
  expect(readdirSync(outside.root)).toEqual([]);

  const withoutGit = { env: { PATH: outside.root } };
  expect((await project.cli(['export', '--since', 'main'], '', withoutGit)).stderr).toContain('Git is not installed');
  expect((await project.cli(['export'], '', withoutGit)).stdout).toContain('Whole cents');
});
