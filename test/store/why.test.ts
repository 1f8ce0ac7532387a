import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Place } from '../../src/review/blame/blame';
import { historyOf } from '../../src/review/histories';
import { decisionsBehind } from '../../src/review/why';
import { Store } from '../../src/store/store';
import { scratchProject } from '../support/desk';
import { decision } from '../support/historyShop';
import { codeIn, DECIDED, DISTURBANCES } from '../support/movedCode';
import { Project } from '../support/project';

async function why({ root }: Project, file: string, line?: number, unsaved?: Place['unsaved']) {
  const place: Place = { file, lines: line === undefined ? undefined : [line, line], unsaved };
  const { reasons, gap } = await decisionsBehind(historyOf(new Store(root)), place, true);
  return [...reasons.map(({ packet }) => packet.id), ...(gap ? [gap] : [])];
}

function decided(below = '') {
  const repository = scratchProject().initGit();
  const project = new Project(join(repository.root, below));
  const code = codeIn(project).start();
  const at = (file: string, text?: string) => why(project, code.path(file), code.lineOf(file, text));
  return { repository, project, code, at, right: [code.right.id] };
}

describe.each([
  ['at the top', ''],
  ['in a subfolder', 'apps/web'],
])('in a project %s, a line keeps its decision and gains no other', (_where, below) => {
  test.each(Object.keys(DISTURBANCES))('after %s: on disk, staged and committed', async (name) => {
    const { project, code, at, right } = decided(below);
    code.ride();
    const file = DISTURBANCES[name](code);
    for (const step of [() => undefined, () => project.git('add', '-A'), () => project.commit('Tidy')]) {
      step();
      expect(await at(file)).toEqual(right);
      if (code.lineOf(file, 'backoff')) expect(await at(file, 'backoff')).toEqual(right);
    }
  });
});

test('it follows one disturbance after another, also through a merge', async () => {
  const { project, code, at, right } = decided();
  project.git('checkout', '-qb', 'tidy');
  for (const name of ['a move within the file', 'a move to a new file']) {
    code.ride();
    DISTURBANCES[name](code);
    project.commit(name);
  }
  project.git('checkout', '-q', 'main');
  code.ride();
  project.commit('Meanwhile');
  project.git('merge', '-q', '--no-commit', 'tidy');
  expect(await at('retry.js')).toEqual(right);
  project.commit('Merge');
  code.ride();
  code.move('retry.js', 'a "b".js');
  expect(await at('a "b".js')).toEqual(right);
  project.commit('Rename');
  expect(await at('a "b".js')).toEqual(right);
});

test('brackets and blank lines go with their block', async () => {
  const { project, code, right } = decided();
  code.ride();
  const file = DISTURBANCES['a move to an old file'](code);
  project.commit('Move');
  const last = code.read(file).trimEnd().split('\n').length;
  expect(await why(project, code.path(file), last)).toEqual(right);
  code.edit(file, (text) => text.replace(DECIDED, `${DECIDED}\n`));
  code.ride();
  expect(await why(project, code.path(file), code.lineOf(file) + 1)).toEqual(right);
});

describe('a line belongs to the later decision', () => {
  test.each<[string, string, (code: ReturnType<typeof codeIn>) => void]>([
    ['if it was edited', 'MAX = 5', (code) => code.write('other.js', code.read('jobs.js').replace('= 3', '= 5'))],
    [
      'if it is a copy',
      'backoff',
      (code) => {
        code.write('other.js', code.read('jobs.js'));
        code.edit('jobs.js', (text) => `// Copied.\n${text}`);
      },
    ],
    [
      'if it was edited in a rename',
      'MAX = 5',
      (code) => {
        code.move('jobs.js', 'other.js');
        code.edit('other.js', (text) => text.replace('= 3', '= 5'));
      },
    ],
  ])('%s', async (_name, text, change) => {
    const { project, code, at } = decided();
    const later = code.ride();
    change(code);
    expect(await at('other.js', text)).toEqual([later.id]);
    project.commit('Change');
    expect(await at('other.js', text)).toEqual([later.id]);
  });

  test('if it is only like one that went', async () => {
    const { project, code, at } = decided();
    code.write('a.js', 'first(\n  cache: true,\n);\nkeep();\nreturn null;\n');
    code.write('b.js', 'second(\n  cache: false,\n);\nstay();\n');
    code.ride();
    project.commit('Add');
    code.write('a.js', 'first(\n  cache: false,\n);\nkeep();\n');
    code.write('b.js', 'second(\n  cache: true,\n);\nstay();\nreturn null;\n');
    const later = code.ride();
    project.commit('Swap');
    for (const text of ['cache', 'return']) expect(await at('b.js', text)).toEqual([later.id]);
  });
});

test.each([
  ['a.js', 'const separator = ", ";', 'const separator = ",";', ['later']],
  ['a.js', "join(', ');", 'join(",");', ['later']],
  ['a.js', 'const separator=", ";', '  const separator = ", ";', ['first']],
  ['a.js', "go(); // It's  Ada's", "go(); // It's Ada's", ['first']],
  ['a.py', '    delete_everything()', 'delete_everything()', ['first', 'later']],
  ['a.yml', '  debug: true', 'debug: true', ['first', 'later']],
  ['a.py', '    limit=3', '    limit = 3', ['first']],
] as const)('white space in %s, from %j to %j, leads to %j', async (file, before, after, expected) => {
  const { project, code, at } = decided();
  code.write(file, `start\n${before}\n`);
  const first = code.ride();
  project.commit('Add');
  code.write(file, `start\n${after}\n`);
  const ids = { first: first.id, later: code.ride().id };
  const tidy = () => {
    code.write(file, `start\r\n${after} \r\n`);
    code.ride();
    project.commit('Tidy');
  };
  for (const step of [() => undefined, () => project.commit('Change'), tidy]) {
    step();
    expect((await at(file, after)).sort()).toEqual(expected.map((name) => ids[name]).sort());
  }
});

test('unsaved edits count, in the file that lines were cut from too, and the repository is left as it is', async () => {
  const { project, code, right } = decided();
  const rider = code.ride();
  project.write('.git/hooks/post-index-change', '#!/bin/sh\ntouch hooked\n');
  chmodSync(join(project.root, '.git/hooks/post-index-change'), 0o755);
  const state = () => readdirSync(project.root, { recursive: true }).sort();
  const [before, index] = [state(), readFileSync(join(project.root, '.git/index'))];
  const unsaved = new Map([
    [join(project.root, '.git/COMMIT_EDITMSG'), 'Move'],
    [join(project.root, '../elsewhere.js'), ''],
    [join(project.root, 'src/jobs.js'), code.read('jobs.js').replace(DECIDED, '')],
    [join(project.root, 'src/other.js'), `// New.\r\n${DECIDED}\r\n`],
  ]);
  expect(await why(project, 'src/other.js', 2, unsaved)).toEqual(right);
  expect(await why(project, 'src/other.js', 1, unsaved)).toEqual([rider.id]);
  expect(state()).toEqual(before);
  expect(readFileSync(join(project.root, '.git/index'))).toEqual(index);
});

test('a new line leads to no old decision whose file was edited', async () => {
  const { project, code } = decided();
  project.writePacket('resolved', { ...code.right, rationale: 'Edited.' });
  code.write('new.js', 'fresh();\n');
  expect(await why(project, 'src/new.js', 1)).toEqual([]);
});

describe('blame.ignoreRevsFile', () => {
  test.each(['.git-blame-ignore-revs', 'tools/ignored'])('passes over the commits in %s', async (file) => {
    const { repository, project, code, at, right } = decided('apps/web');
    const rider = code.ride();
    code.edit('jobs.js', (text) => text.replace('const MAX', 'let MAX'));
    project.commit('Run a codemod');
    expect(await at('jobs.js')).toEqual([rider.id]);
    repository.write(
      file,
      `\ufeff${project.git('rev-parse', 'HEAD')} # Codemod\r\nnot a hash\r\n${'1'.repeat(40)}\r\n`,
    );
    if (file.includes('/')) project.git('config', 'blame.ignoreRevsFile', file);
    expect(await at('jobs.js')).toEqual(right);
  });

  test.each(['missing', 'src'])('may name %s, which is no file', async (file) => {
    const { project, at, right } = decided();
    project.git('config', 'blame.ignoreRevsFile', file);
    expect(await at('jobs.js')).toEqual(right);
  });
});

test('a file, its folder and the project have the decisions of their lines', async () => {
  const { project, code, right } = decided();
  code.ride();
  DISTURBANCES['a rename with a re-indent'](code);
  for (const step of [() => undefined, () => project.commit('Tidy')]) {
    step();
    for (const place of ['src/work.js', 'src', '.']) expect(await why(project, place)).toEqual(right);
  }
  expect(await why(project, 'src/other.js')).toEqual([]);
});

test('a project keeps its decisions when its folder is moved', async () => {
  const { repository, code, right } = decided('web');
  const line = code.lineOf('jobs.js');
  repository.git('mv', 'web', 'site');
  const moved = new Project(join(repository.root, 'site'));
  codeIn(moved).edit('other.js', () => 'changed();\n');
  repository.commit('Move the project');
  expect(await why(moved, 'src/jobs.js', line)).toEqual(right);
  expect(await why(moved, 'src/other.js', 1)).toEqual([]);
});

test('decisions that name the file follow: rules, choices, one-offs, and last the replaced', async () => {
  const { project, code, at, right } = decided();
  const on = (day: number, fields: object) =>
    decision('Q', ['A'], 0, { resolved_at: `2026-01-0${day}T00:00:00Z`, category: 'design', ...fields });
  const old = on(5, { files: ['src/jobs.js'], standing: true });
  const named = [
    on(1, { files: ['src/**/*.js'], standing: true }),
    on(6, { files: ['src'], supersedes: old.id }),
    on(2, { context: 'See [the jobs](src/jobs.js).' }),
    on(3, { files: ['src/jobs.js'], category: 'finding.triage' }),
    old,
  ];
  for (const packet of [...named, on(4, { files: ['src/other.js'] })]) project.writePacket('resolved', packet);
  project.commit('Decide');
  code.move('jobs.js', 'work.js');
  expect(await at('work.js')).toEqual([...right, ...named.map(({ id }) => id)]);
});

test('it says what it could not look at', async () => {
  const { project, code, at } = decided();
  project.write('.gitignore', 'built\n');
  project.write('built/a.js', 'a();\n');
  code.write('empty.js', '');
  code.ride();
  expect(await why(project, 'built/a.js', 1)).toEqual(['This repository has no history of it.']);
  expect(await why(project, 'src/empty.js', 1)).toEqual([]);
  project.commit('Ignore');
  project.git('sparse-checkout', 'set', '--sparse-index', 'src');
  code.edit('jobs.js', (text) => `// Edited.\n${text}`);
  project.write('.paqad/decisions/resolved/D-9.json', '{');
  expect(await at('jobs.js')).toEqual([
    expect.stringMatching(/^This sparse checkout leaves out 2 .* 1 file of decisions cannot/),
  ]);
});
