// The real hosts, connected once for all projects.
import { expect } from '../editor/support/fixtures';
import { snapshot } from '../support/agents';
import { CHECKOUT, openPacket } from '../support/samples';
import { HOSTS, RECIPES, test } from './hosts';

const [TOPIC] = CHECKOUT.decisions;

for (const host of HOSTS) {
  const { name } = RECIPES[host];

  test(`${name} asks from a new worktree of a repository with no configuration`, async ({
    agents,
    project,
    openEditor,
  }) => {
    project.commit('Start');
    const worktree = project.worktree('feature');
    const editor = await openEditor();
    const panel = await editor.showPanel();
    const everything = () => [project.root, `${project.root}/.git`, worktree.root].map(snapshot);
    const ours = (files: object[]) =>
      files.flatMap(Object.keys).filter((file) => /^(\.paqad|decision-panel)/.test(file));
    let beforeTheCall: string[] | undefined;
    const ask = () => {
      beforeTheCall = ours(everything());
      return { tool: 'collect_decisions', input: { decisions: [TOPIC] } };
    };
    const { model, run } = await agents.install(host, [ask], { folder: worktree.root });
    await agents.setup('--user', ...HOSTS);
    const exit = run();

    await panel.shows(TOPIC.problem);
    await expect(panel.presence).toContainText(`${name} is waiting`);
    await panel.answer(TOPIC.suggestions[1].label);
    expect(await exit).toMatchObject({ code: 0, stdout: expect.stringContaining('Finished.') });
    expect(beforeTheCall).toEqual([]);
    expect(model.requests[0]).toContain('decision-lists');
    expect(model.results[0]).toContain('"value":"all"');
    expect(worktree.packets('resolved')).toMatchObject([{ title: TOPIC.problem, branch: 'feature' }]);
    expect([project.names('resolved'), project.git('status', '--porcelain')]).toEqual([[], '']);
  });

  for (const levels of ['all projects', 'both levels']) {
    test(`${name}, set up for ${levels}, is told the news once and has each tool once`, async ({ agents, project }) => {
      project.writePacket('parked', openPacket());
      if (levels === 'both levels') await agents.setup(...HOSTS);
      const { model, run } = await agents.install(host, []);
      await agents.setup('--user', ...HOSTS);
      expect((await run()).code).toBe(0);
      expect(model.requests[0].match(/Which queue do we use\?/g)).toHaveLength(1);
      expect(model.requests[0].match(/"name":"[\w-]*collect_decisions"/g)).toHaveLength(1);
    });
  }
}
