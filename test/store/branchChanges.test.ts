import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { neverCommitted } from '../../src/review/branch';
import { addedSince } from '../../src/review/branchChanges';
import { exportable } from '../../src/review/exportable';
import { decidedOf, historyOf } from '../../src/review/histories';
import { sectionAsMarkdown } from '../../src/review/pullRequest';
import { desk } from '../support/desk';
import { resolvedPacket } from '../support/samples';

function branched() {
  const { project, store } = desk();
  const rule = resolvedPacket({ title: 'Which queue?', chosen: 'sqs', standing: true, files: ['a.ts'] });
  project.initGit().writePacket('resolved', rule);
  project.commit('Start');
  project.git('switch', '-qc', 'feature');
  const decisions = async () => (await historyOf(store).refresh()).decisions;
  return {
    project,
    rule,
    decisions,
    file: project.path(`resolved/${rule.id}.json`),
    section: async () => sectionAsMarkdown(await exportable(await decidedOf(store).refresh(), 'main')),
    filtered: async () => (await decisions()).filter(await addedSince(project.root, 'main')).map(({ id }) => id),
  };
}

test("an answer that is edited in place is the branch's, unless only its layout changed", async () => {
  const { project, rule, file, section, filtered } = branched();
  writeFileSync(file, `\ufeff${JSON.stringify(rule)}\r\n`);
  expect(await filtered()).toEqual([]);
  project.writePacket('resolved', { ...rule, chosen: 'rabbit' });
  expect(await filtered()).toEqual([rule.id]);
  project.commit('Edit');
  expect(await section()).toContain('- The base has: SQS (rule)');
});

test("a D-4 of its own is the branch's, and the base's own edit is not", async () => {
  const { project, rule, section, filtered } = branched();
  project.git('switch', '-q', 'main');
  project.writePacket('resolved', resolvedPacket({ id: 'D-4', title: 'Which font?' }));
  project.writePacket('resolved', { ...rule, chosen: 'rabbit' });
  project.commit('Move on');
  project.git('switch', '-q', 'feature');
  project.writePacket('resolved', resolvedPacket({ id: 'D-4', title: 'Which cache?' }));
  expect(await filtered()).toEqual(['D-4']);
  expect(await section()).toMatch(/### Which cache\?[^]*The base has: Which font\?/);
});

test('a deleted rule is named, with the files of it that the branch touches', async () => {
  const { project, file, section } = branched();
  rmSync(file);
  project.write('a.ts', 'x');
  project.commit('Delete');
  const text = await section();
  expect(text).toMatch(/## Decisions that this removes\n\n- Which queue\? — SQS \(rule\)[^]*Changed here: a.ts/);
  expect(text).not.toContain('No decisions');
});

test('what an unfinished merge brings has been committed', async () => {
  const { project, decisions } = branched();
  project.writePacket('resolved', resolvedPacket({ id: 'D-4' }));
  project.commit('Decide');
  project.git('switch', '-q', 'main');
  project.git('merge', '-q', '--no-ff', '--no-commit', 'feature');
  project.writePacket('resolved', resolvedPacket({ id: 'D-5' }));
  expect((await decisions()).filter(await neverCommitted(project.root))).toMatchObject([{ id: 'D-5' }]);
});
