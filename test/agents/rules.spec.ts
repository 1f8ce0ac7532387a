// A rule that is answered in the real panel reaches each real host's later sessions.
import { join } from 'node:path';
import { expect } from '../editor/support/fixtures';
import { DEPENDENCIES, resolvedPacket } from '../support/samples';
import { HOSTS, RECIPES, test, type HostId } from './hosts';

const [OLD, NEW] = DEPENDENCIES.options.map(({ label }) => label);
const count = (request: string | undefined, text: string) => request!.split(text).length - 1;

for (const host of HOSTS)
  test(`${RECIPES[host].name} hears a rule once, and after a change only the new one`, async ({
    agents,
    project,
    openEditor,
  }) => {
    const { read, write } = RECIPES[host];
    const [manifest, readme, added] = ['package.json', 'README.md', 'vendor/new.js'].map((file) =>
      join(project.root, file),
    );
    for (const file of ['package.json', 'README.md', 'vendor/old.js']) project.write(file, '{}');
    // Copilot CLI also runs Claude Code's hooks.
    await agents.setup(host, 'claude');
    const editor = await openEditor();
    const panel = await editor.showPanel();
    const { id } = await project.call('create_decision', { ...DEPENDENCIES, files: ['package.json', 'vendor/**'] });
    await panel.shows(DEPENDENCIES.title);
    await panel.answer(OLD);
    await expect.poll(() => project.names('resolved')).toHaveLength(1);
    project.commit('Decide');

    const reading = await agents.run(host, [read(readme), read(manifest), read(manifest), write(added)]);
    expect((await reading.exit).code).toBe(0);
    expect(reading.model.requests.map((request) => count(request, OLD))).toEqual([0, 0, 1, 1, 1]);

    await editor.command('decisionPanel.changeDecision', { root: project.root, id });
    await panel.answer(NEW);
    await expect.poll(() => project.names('resolved')).toHaveLength(2);
    const editing = await agents.run(host, [write(join(project.root, 'vendor/newer.js')), read(manifest)]);
    expect((await editing.exit).code).toBe(0);
    expect(editing.model.requests.map((request) => count(request, NEW))).toEqual([0, 1, 1]);
    expect(count(editing.model.requests.at(-1), OLD)).toBe(0);
  });

const COMPACT: Record<HostId, [command: string, done: RegExp]> = {
  claude: ['/compact', /Compacted/],
  codex: ['/compact', /ontext compacted/],
  gemini: ['/compress', /compress(ed|ion)/i],
  copilot: ['/compact', /Compacted|ompaction complete/],
};

for (const host of Object.keys(COMPACT) as HostId[])
  test(`${RECIPES[host].name} hears the rules again after a compaction`, async ({ agents, project }) => {
    project.write('package.json', '{}');
    project.writePacket('resolved', resolvedPacket({ ...DEPENDENCIES, chosen: 'none', recommendation: null }));
    project.writePacket('resolved', resolvedPacket({ standing: true, rationale: 'Every queue is hosted.' }));
    await agents.setup(host);
    const read = RECIPES[host].read(join(project.root, 'package.json'));
    let [asked, hasRead] = [false, false];
    const afterwards = (_result: string, request: string) => {
      asked = request.includes('Please go on');
      if (!asked || hasRead) return { say: asked ? 'Read it again.' : 'A summary.' };
      hasRead = true;
      return read;
    };
    const { model, terminal } = await agents.open(host, [read, { say: 'Read it once.' }, ...Array(8).fill(afterwards)]);
    await terminal.shows('Read it once.');
    const heard = () => [OLD, 'Every queue is hosted.'].map((text) => count(model.requests.at(-1), text));
    expect(heard()).toEqual([1, 1]);
    const [command, done] = COMPACT[host];
    await terminal.type(command);
    await terminal.shows(done);
    await terminal.type('Please go on');
    await terminal.shows('Read it again.');
    const sinceThen = model.requests.at(-1)!.split('Please go on').at(-1);
    expect(count(sinceThen, OLD)).toBe(1);
    expect(heard()[1]).toBeGreaterThanOrEqual(1);
  });
