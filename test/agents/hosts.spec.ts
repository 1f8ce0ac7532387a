// The real hosts, configured only by setup, in a project and a home folder whose names need quoting.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../editor/support/fixtures';
import { CHECKOUT, openPacket } from '../support/samples';
import { HOSTS, RECIPES, test, type HostId } from './hosts';

/** Hosts wrap a tool's result in text of their own. */
const resultIn = (text: string) => JSON.parse(/\{"id".*?"next":"(\\.|[^"\\])*"\}/.exec(text)![0]);
/** Gemini CLI reads a project's settings only from the folder that it starts in. */
const folderFor = (host: HostId) => (host === 'gemini' ? '' : 'sub folder');

for (const host of HOSTS) {
  test(`${RECIPES[host].name} asks a list and receives the answers from the panel`, async ({
    agents,
    project,
    openEditor,
  }) => {
    project.write('sub folder/file.txt', '');
    await agents.setup(...HOSTS);
    const editor = await openEditor();
    const panel = await editor.showPanel();
    const script = [{ tool: 'collect_decisions', input: CHECKOUT }];
    const { model, exit } = await agents.run(host, script, { folder: folderFor(host) });

    for (const { problem, suggestions } of CHECKOUT.decisions) {
      await panel.shows(problem);
      await expect(panel.presence).toContainText(`${RECIPES[host].name} is waiting`);
      await panel.answer(suggestions[1].label);
    }
    expect(await exit).toMatchObject({ code: 0, stdout: expect.stringContaining('Finished.') });
    expect(resultIn(model.results[0])).toMatchObject({
      status: 'complete',
      answers: ['all', 'redis', 'required', 'site'].map((value) => ({ value, via: 'panel' })),
    });
    expect(project.names('resolved')).toHaveLength(4);
    for (const skill of ['decision-lists', 'decision-records', 'decision-tasks'])
      expect(model.requests[0]).toContain(skill);
  });

  test(`${RECIPES[host].name} with no editor gets the news, and may edit only once the answers are relayed`, async ({
    agents,
    project,
  }) => {
    project.write('sub folder/file.txt', '');
    project.writePacket('parked', openPacket());
    await agents.setup(...HOSTS, '--block-edits');
    const [early, late] = ['early', 'late'].map((name) => join(project.root, folderFor(host), name));
    const initialAnswers = CHECKOUT.decisions.map(({ id, recommendation }) => ({ id, value: recommendation }));
    const script = [
      { tool: 'collect_decisions', input: CHECKOUT },
      RECIPES[host].write(early),
      { tool: 'collect_decisions', input: { ...CHECKOUT, initialAnswers } },
      RECIPES[host].write(late),
    ];
    const { model, exit } = await agents.run(host, script, { folder: folderFor(host) });

    expect(await exit).toMatchObject({ code: 0, stdout: expect.stringContaining('Finished.') });
    expect(model.requests[0].match(/Which queue do we use\?/g)).toHaveLength(1);
    expect(resultIn(model.results[0]).status).toBe('unavailable');
    expect(model.results[1]).toContain('no edits while a decision is pending');
    expect(resultIn(model.results[2]).status).toBe('complete');
    expect([existsSync(early), existsSync(late)]).toEqual([false, true]);
  });

  test(`${RECIPES[host].name} is not held up where the launcher is missing`, async ({ agents, project }) => {
    project.writePacket('pending', openPacket());
    await agents.setup(...HOSTS, '--block-edits');
    rmSync(join(agents.home.root, '.decision-panel'), { recursive: true });
    const file = join(project.root, 'written');
    const { exit } = await agents.run(host, [RECIPES[host].write(file)]);
    expect((await exit).code).toBe(0);
    expect(existsSync(file)).toBe(true);
  });
}
