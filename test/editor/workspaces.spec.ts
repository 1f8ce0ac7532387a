import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../support/project';
import { CHECKOUT, openPacket } from '../support/samples';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

test('a packet appears when the folder existed at start', async ({ openEditor, project }) => {
  project.write('.paqad/decisions/pending/.gitkeep', '');
  const editor = await openEditor();
  const panel = await editor.showPanel();
  await expect(panel.frame.getByText('Nothing to decide')).toBeVisible();
  project.writePacket('pending', openPacket({ title: 'Existing folder?' }));
  await panel.shows('Existing folder?');
});

test('an unused workspace gets no files and no noise, and its first packet appears', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const panel = await editor.showPanel();
  await expect(panel.frame.getByText('Nothing to decide')).toBeVisible();
  expect(readdirSync(project.root)).toEqual([]);
  await expect(
    editor.page.locator('.statusbar, .notifications-toasts').getByText(/\d decision|Decision Panel/),
  ).toHaveCount(0);
  project.writePacket('pending', openPacket({ title: 'First use?' }));
  await panel.shows('First use?');
});

test('a packet appears after the folder is deleted and made again', async ({ openEditor, project }) => {
  project.writePacket('pending', openPacket({ title: 'Round 0?' }));
  const editor = await openEditor();
  const panel = await editor.showPanel();
  await panel.shows('Round 0?');
  for (const [round, folder] of ['..', '', 'pending'].entries()) {
    await expect(() => rmSync(project.path(folder), { recursive: true, force: true })).toPass();
    project.writePacket('pending', openPacket({ title: `Round ${round + 1}?` }));
    await panel.shows(`Round ${round + 1}?`);
  }
});

test('each folder of a multi-root workspace is watched, as is the repository around one', async ({
  openEditor,
  project,
}) => {
  const api = new Project(join(project.root, 'api'));
  const repository = new Project(join(project.root, 'monorepo')).initGit();
  repository.write('web/index.html', '');
  project.write('both.code-workspace', { folders: [{ path: 'api' }, { path: 'monorepo/web' }] });
  const editor = await openEditor({ path: join(project.root, 'both.code-workspace') });
  const panel = await editor.showPanel();

  for (const [name, folder] of Object.entries({ api, monorepo: repository })) {
    folder.writePacket('pending', openPacket({ title: `In ${name}?` }));
    await panel.shows(`In ${name}?`);
    await expect(panel.frame.locator('.folder')).toHaveText(name);
    await panel.answer('RabbitMQ');
    await panel.shows('Decided');
    expect(folder.names('resolved')).toHaveLength(1);
  }
  const { id } = await editor.command('decisionPanel.collectDecisions', CHECKOUT, { folder: 'web', waitSeconds: 0 });
  expect(repository.names('pending')).toHaveLength(4);
  expect((await editor.command('decisionPanel.waitForDecisions', { id }, { waitSeconds: 0 })).pending).toHaveLength(4);
});

test('of two windows that answer at once, one wins and both show its answer', async ({ openEditor, project }) => {
  const panels = [];
  for (const editor of [await openEditor(), await openEditor()]) {
    await editor.showSidebar();
    panels.push(panelOf(editor.panel));
  }
  const [one, two] = panels;
  for (const round of [1, 2, 3]) {
    const packet = openPacket({ title: `Race ${round}?` });
    project.writePacket('pending', packet);
    await Promise.all([one.shows(packet.title), two.shows(packet.title)]);
    await one.option('SQS').click();
    await two.option('RabbitMQ').click();
    const instant = Date.now() + 500;
    await Promise.all(
      panels.map(({ frame }) =>
        frame
          .locator('[data-decides]')
          .evaluate(
            (button: HTMLElement, instant) => void setTimeout(() => button.click(), instant - Date.now()),
            instant,
          ),
      ),
    );
    for (const { frame } of panels) await expect(frame.locator('.answer')).toBeVisible();
    const stored = project.packets('resolved');
    const label = stored.find(({ id }) => id === packet.id).chosen === 'sqs' ? 'SQS' : 'RabbitMQ';
    expect(stored).toHaveLength(round);
    for (const { frame } of panels) await expect(frame.locator('.answer')).toHaveText(label);
    const receipts = await Promise.all(panels.map(({ notice }) => notice.innerText()));
    expect(receipts.filter((receipt) => receipt.includes('Saved'))).toEqual([expect.stringContaining(label)]);
  }
});
