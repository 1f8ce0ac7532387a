// The main job and the task loop, in each shape that a repository can have, and where it cannot be used.
import { chmodSync, cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { wordingOf } from '../../src/core/question';
import { readQueue } from '../../src/inbox/queue';
import { confirmAnswer } from '../../src/operations/actions/answers';
import { findHome, storesInReach } from '../../src/store/homes';
import { EDITORS } from '../../src/store/layout';
import { editorIsOpen, PresenceFile } from '../../src/store/presence';
import { scanTasks } from '../../src/store/tasks/state';
import { desk, repositoryDesk, scratchProject, type Desk } from '../support/desk';
import { filesIn } from '../support/faults';
import { needs } from '../support/needs';
import { Project, ROOT, start } from '../support/project';

type Call = (name: string, input?: object) => Promise<any>;

const LIST = { title: 'Go', decisions: [{ id: 'go', problem: 'Deploy?', suggestions: ['yes', 'no'] }] };
const PARK = { task: 't', question: 'Which port?', recommendation: 'Take 80.' };

const inPanel = ({ store }: Desk) =>
  storesInReach(store).flatMap((each) =>
    readQueue({ name: '', root: each.root, store: each }, each.peek()).map(({ topics }) => topics[0].packet!),
  );

/** Answers the one question that the window shows. */
async function answerIn(window: Desk, pick: string) {
  const shown = inPanel(window);
  expect(shown).toHaveLength(1);
  const store = findHome(window.store, shown[0].id)!;
  await confirmAnswer({ store, via: 'panel' }, { id: shown[0].id, wording: wordingOf(shown[0]) }, { picks: [pick] });
}

async function workADay(call: Call, window: Desk, answer = (pick: string) => answerIn(window, pick)) {
  const { id } = await call('collect_decisions', LIST);
  await answer('no');
  expect((await call('wait_for_decisions', { id })).answers).toMatchObject([{ value: 'no' }]);
  await call('add_task', { id: 't', title: 'Tidy' });
  expect((await call('next_task')).task.id).toBe('t');
  expect((await window.call('next_task')).task).toBeNull();
  await call('ask_decision', PARK);
  await answer('recommendation');
  expect((await call('next_task')).task.comments).toMatchObject([{ kind: 'answer' }]);
  expect((await window.call('next_task')).task).toBeNull();
  await call('complete_task', { id: 't', summary: 'Done.' });
  await answer('approve');
  expect((await call('next_task')).task).toBeNull();
  expect((await window.store.read(scanTasks)).tasks).toMatchObject([{ status: 'done' }]);
}

/** Calls of the command line, from a copy that any user can read. `first` runs in each process before it. */
function agentIn(project: Project, first = '', env: NodeJS.ProcessEnv = process.env): Call {
  const copy = scratchProject();
  chmodSync(copy.root, 0o755);
  cpSync(join(ROOT, 'dist'), copy.root, { recursive: true });
  copy.write('first.js', first);
  const args = ['--require', join(copy.root, 'first.js'), join(copy.root, 'cli.js'), 'call'];
  return async (name, input = {}) =>
    (await start(process.execPath, [...args, name, '--wait', '0'], JSON.stringify(input), { cwd: project.root, env }))
      .json;
}

function setModes(folder: string, ofFolders: number, ofFiles: number) {
  chmodSync(folder, ofFolders);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) setModes(join(folder, entry.name), ofFolders, ofFiles);
    else chmodSync(join(folder, entry.name), ofFiles);
}

describe('an agent on its own', () => {
  test('works with no repository', async () => {
    const at = desk();
    await workADay(agentIn(at.project), at);
  });

  test('works in a worktree with no git program', async () => {
    const main = repositoryDesk();
    const { project } = main.worktree('one');
    await workADay(agentIn(project, '', { PATH: '' }), main);
  });

  test.each([
    ['that is new to the product', false],
    ['on which a window is open', true],
  ])("works with git's directory read-only, in a repository %s", async (_name, isUsed) => {
    needs('POSIX permissions');
    const main = repositoryDesk();
    const { project } = main.worktree('one');
    const gitDir = join(main.project.root, '.git');
    if (isUsed) {
      await editorIsOpen(main.store);
      const presence = new PresenceFile(main.store.repository!.shared, EDITORS);
      onTestFinished(() => presence.stop());
      await presence.refresh();
    }
    // Root may write anywhere, so the agent gives that up.
    const call = agentIn(project, 'if (process.getuid() === 0) process.setuid(65534);');
    chmodSync(main.project.root, 0o755);
    const sandboxed: Call = async (name, input) => {
      setModes(project.root, 0o777, 0o666);
      setModes(gitDir, 0o555, 0o444);
      const before = filesIn(gitDir);
      try {
        return await call(name, input);
      } finally {
        expect(filesIn(gitDir)).toEqual(before);
        setModes(gitDir, 0o755, 0o644);
      }
    };
    await workADay(sandboxed, main);
    expect(project.names('resolved')).toHaveLength(3);
  });
});

function bareRepository(folder: string) {
  const [source, { root }] = [repositoryDesk().project, scratchProject()];
  source.git('clone', '-q', '--bare', '.', join(root, folder));
  return new Project(join(root, folder));
}

/** Each gives an agent's project, and that of a window on another checkout. */
const LAYOUTS: Record<string, () => [Project, Project]> = {
  'a bare repository'() {
    const bare = bareRepository('shop.git');
    return [bare.worktree('one', `${bare.root}-one`), bare.worktree('two', `${bare.root}-two`)];
  },
  'a bare repository named .git, with its worktrees beside it'() {
    const bare = bareRepository('.git');
    return [bare.worktree('one', join(bare.root, '../one')), bare.worktree('two', join(bare.root, '../two'))];
  },
  'a subfolder of the checkout'() {
    const { project } = repositoryDesk();
    project.write('apps/[web]/.paqad/keep', '');
    project.commit('Web');
    return [project.worktree('one'), project].map(({ root }) => new Project(join(root, 'apps/[web]'))) as any;
  },
  'a detached HEAD'() {
    const { project } = repositoryDesk();
    const worktree = project.worktree('one');
    worktree.git('switch', '-q', '--detach');
    return [worktree, project];
  },
  'checkouts that are reached through links'() {
    const { project } = repositoryDesk();
    return [project.worktree('one'), project].map(linkTo) as any;
  },
  'a link to a subfolder'() {
    return LAYOUTS['a subfolder of the checkout']().map(linkTo) as any;
  },
};

function linkTo({ root }: Project) {
  const link = join(scratchProject().root, 'link');
  symlinkSync(root, link, 'junction');
  return new Project(link);
}

describe.each(Object.entries(LAYOUTS))('%s', (_name, layout) => {
  test('has one inbox and one queue', async () => {
    const [agent, window] = layout().map((project) => desk({}, project));
    await workADay(agent.call, window);
    expect([agent.project.names('resolved').length, window.project.names('resolved')]).toEqual([3, []]);
  });

  test("keeps a pending question from git, and a removed worktree's parked one in a real checkout", async () => {
    const [agent, window] = layout().map((project) => desk({}, project));
    await agent.call('collect_decisions', LIST);
    expect(agent.project.git('status', '--porcelain')).toBe('');
    await agent.call('ask_decision', PARK);
    window.project.git('worktree', 'remove', '--force', agent.project.git('rev-parse', '--show-toplevel'));
    await answerIn(window, 'recommendation');
    expect(window.project.names('resolved')).toHaveLength(1);
    expect((await window.call('next_task')).task.comments).toMatchObject([{ kind: 'answer' }]);
  });
});

test('a worktree that is moved keeps its questions and its claim', async () => {
  const main = repositoryDesk();
  const one = main.worktree('one');
  for (const id of ['claimed', 't']) await main.call('add_task', { id, title: id });
  await one.call('next_task');
  await one.call('ask_decision', PARK);
  expect(inPanel(main)).toHaveLength(1);
  const root = join(scratchProject().root, 'moved');
  main.project.git('worktree', 'move', one.project.root, root);
  expect((await main.call('next_task')).task).toBeNull();
  await answerIn(main, 'recommendation');
  const moved = desk({}, new Project(root));
  expect([moved.project.names('resolved').length, existsSync(one.project.root)]).toEqual([1, false]);
  expect((await moved.call('next_task')).task).toMatchObject({ id: 't', checkout: root });
});

test("a new worktree with a removed one's name does not get its claim", async () => {
  const main = repositoryDesk();
  await main.call('add_task', { id: 't', title: 'Tidy' });
  const { call, project } = main.worktree('one');
  await call('next_task');
  main.project.git('worktree', 'remove', '--force', project.root);
  expect((await main.worktree('again', project.root).call('next_task')).task.id).toBe('t');
});
