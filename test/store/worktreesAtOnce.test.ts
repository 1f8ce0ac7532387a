// Three agents in three worktrees work through one queue at once. Each call is a process, and each task has a branch.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { confirmAnswer } from '../../src/operations/actions/answers';
import { openInRepository } from '../../src/store/homes';
import { allProblems } from '../../src/store/problems';
import { scanTasks } from '../../src/store/tasks/state';
import { desk, repositoryDesk, scratchProject } from '../support/desk';
import type { Project } from '../support/project';

const TASKS = Array.from({ length: 12 }, (_, index) => ({
  id: `t${index}`,
  isAutoOk: index % 2 === 0,
  parks: index % 3 === 0,
}));

test.each([
  ['are committed', true],
  ['only the main checkout has', false],
])(
  'twelve tasks whose files %s are each handed out once, and their branches merge',
  async (_name, areCommitted) => {
    const main = repositoryDesk();
    for (const { id, isAutoOk } of TASKS)
      main.project.write(`.paqad/decisions/tasks/${id}.json`, { id, auto_ok: isAutoOk });
    if (areCommitted) main.project.commit('Tasks');
    const worktrees = ['one', 'two', 'three'].map((name) => main.project.worktree(name));
    const handedOut: string[] = [];
    const branches: string[] = [];
    const statuses = async () => (await main.store.read(scanTasks)).tasks.map(({ status }) => status);
    let failed = false;
    const goesOn = async () => !failed && (await statuses()).some((status) => status !== 'done');

    async function agent(project: Project) {
      while (await goesOn()) {
        const { task } = await project.call('next_task');
        if (!task) {
          await sleep(200);
          continue;
        }
        const { id, comments } = task;
        const visit = comments.some(({ kind }: any) => kind === 'answer') ? `${id}-answered` : id;
        expect(handedOut).not.toContain(visit);
        handedOut.push(visit);
        project.git('switch', '-qc', visit, 'main');
        branches.push(visit);
        project.write(`${visit}.txt`, 'Work');
        const result =
          visit === id && TASKS.find((each) => each.id === id)!.parks
            ? await project.call('ask_decision', { task: id, question: `How is ${id} done?`, recommendation: 'Well.' })
            : await project.call('complete_task', { id, summary: 'Done.' });
        expect(result.error).toBeUndefined();
        project.commit(visit);
      }
    }

    async function user() {
      for (; await goesOn(); await sleep(200))
        for (const { packet, home } of await main.store.read(openInRepository)) {
          const store = main.store.checkouts().find(({ root }) => root === home.layout.root)!;
          await confirmAnswer({ store, via: 'panel' }, main.seen(packet.id), { picks: [packet.recommendation!] });
        }
    }

    const ends = [user(), ...worktrees.map(agent)];
    await Promise.allSettled(ends.map((end) => end.catch(() => (failed = true))));
    await Promise.all(ends);
    expect(handedOut.sort()).toEqual(TASKS.flatMap(({ id, parks }) => (parks ? [id, `${id}-answered`] : id)).sort());

    for (const project of [main.project, ...worktrees]) project.commit('The last answers');
    for (const branch of [...branches, 'one', 'two', 'three']) main.project.git('merge', '-q', '--no-edit', branch);
    for (const project of worktrees) expect((await project.call('next_task')).task).toBeNull();

    // A teammate has nothing but what was merged.
    const clone = scratchProject();
    main.project.git('clone', '-q', '.', clone.root);
    const { store } = desk({}, clone);
    expect((await store.read(scanTasks)).tasks.map(({ status }) => status)).toEqual(TASKS.map(() => 'done'));
    expect([await store.read(openInRepository), await store.read(allProblems)]).toEqual([[], []]);
    expect(clone.names('resolved')).toHaveLength(10);
  },
  180_000,
);
