import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { scratchProject } from '../support/desk';
import { decision } from '../support/historyShop';
import { Project } from '../support/project';

const section = async (project: Project) => (await project.cli(['export', '--since', 'main'])).stdout;
/** The titles of the earlier rules, each with the files that bring it in. */
const rulesIn = async (project: Project) =>
  Object.fromEntries(
    [
      ...((await section(project)).split('## Earlier')[1] ?? '').matchAll(
        /### (.*?) \(rule\).*?Changed here: (.*?)\n/gs,
      ),
    ].map(([, title, files]) => [title, files]),
  );

function rule(project: Project, title: string, files: string[], fields: object = {}) {
  const packet = decision(title, ['Yes', 'No'], 0, { files, standing: true, ...fields });
  project.writePacket('resolved', packet);
  return packet;
}

function branched(below = '') {
  const repository = scratchProject().initGit();
  const project = new Project(join(repository.root, below));
  for (const file of ['package.json', 'src/a.ts', 'src/b.ts', 'db/old.sql', 'README']) project.write(file, `${file}\n`);
  const deps = rule(project, 'Deps', ['package.json'], { rationale: 'Each is **ours** to patch.' });
  const source = rule(project, 'Source', ['src/**/*.ts']);
  rule(project, 'Schema', ['db/old.sql']);
  rule(project, 'Everywhere', []);
  rule(project, 'A mere choice', ['package.json'], { standing: false });
  project.commit('Start');
  project.git('checkout', '-qb', 'work');
  return { repository, project, deps, source };
}

describe('earlier rules', () => {
  test('are listed for a branch with no decisions of its own', async () => {
    const { project, deps } = branched();
    expect(await section(project)).toBe('## Decisions\n\nNo decisions were recorded.\n');
    project.write('package.json', '{}');
    project.commit('Add a dependency');
    expect(await section(project)).toMatch(
      `## Decisions

No decisions were recorded.

## Earlier rules for the files that this changes

### Deps (rule)

**Answer:** Yes

> Each is **ours** to patch.

- Rule for: package.json
- Changed here: package.json
- Answered`,
    );
    expect(await section(project)).toContain(deps.id);
    expect((await project.cli(['export'])).stdout).not.toContain('Earlier rules');
  });

  test.each(['', 'apps/web'])(
    'cover new, deleted and renamed files, committed or not, in the project at "%s"',
    async (below) => {
      const { repository, project } = branched(below);
      repository.write('elsewhere/package.json', '{}');
      project.write('src/new.ts', 'new\n');
      rmSync(join(project.root, 'db/old.sql'));
      renameSync(join(project.root, 'src/a.ts'), join(project.root, 'a.txt'));
      for (const step of [() => undefined, () => project.git('add', '-A'), () => project.commit('Work')]) {
        step();
        expect(await rulesIn(project)).toEqual({ Source: 'src/a.ts, src/new.ts', Schema: 'db/old.sql' });
      }
    },
  );

  test('follow a file that was renamed before the branch began', async () => {
    const { project } = branched();
    project.git('mv', 'db/old.sql', 'db/new.sql');
    project.commit('Rename');
    project.git('branch', '-f', 'main');
    project.write('db/new.sql', 'edited\n');
    expect(await rulesIn(project)).toEqual({ Schema: 'db/new.sql' });
  });

  test('leave out those that the branch adds, changes or retires, and those of another worktree', async () => {
    const { project, deps, source } = branched();
    rule(project.worktree('other'), 'Theirs', ['package.json']);
    for (const file of ['package.json', 'src/a.ts']) project.write(file, 'edited\n');
    rule(project, 'Ours', ['src']);
    rule(project, 'Deps', deps.files, { supersedes: deps.id, chosen: 'o1' });
    rule(project, 'Source', source.files, { supersedes: source.id, standing: false, retired: true });
    expect((await section(project)).match(/^#.*/gm)?.sort()).toEqual([
      '## Decisions',
      '### Deps (rule)',
      '### Ours (rule)',
      '### Source (retires a rule)',
    ]);
  });

  test("are those that stand on the base now, and the base's own changes touch nothing", async () => {
    const { project, deps } = branched();
    project.git('checkout', '-q', 'main');
    rule(project, 'Deps', deps.files, { supersedes: deps.id, standing: false, retired: true });
    rule(project, 'Later', ['package.json']);
    project.write('src/b.ts', 'edited on main\n');
    project.commit('Move on');
    project.git('checkout', '-q', 'work');
    project.write('package.json', '{}');
    project.commit('Work');
    expect(await rulesIn(project)).toEqual({ Later: 'package.json' });

    const clone = scratchProject();
    clone.git('clone', '-q', '--depth', '1', '--no-single-branch', pathToFileURL(project.root).href, '.');
    expect(await rulesIn(clone)).toEqual({ Later: 'package.json', Source: 'src/b.ts' });
    expect(await section(clone)).toContain('This shallow clone does not reach back');
  });
});

describe('what is left out', () => {
  test('is named, and the section does not say that there was nothing', async () => {
    const { project, deps } = branched();
    for (const branch of ['main', 'work']) {
      project.git('checkout', '-q', branch);
      project.writePacket('resolved', { ...deps, rationale: branch });
      project.commit('Edit');
    }
    expect(() => project.git('merge', 'main')).toThrow();
    project.write('.paqad/decisions/resolved/D-9.json', '');
    const { stdout, stderr } = await project.cli(['export', '--since', 'main']);
    expect(stdout).toContain(
      '> **Left out: 1 decision with an unsettled merge conflict, and 1 decision that cannot be read.**',
    );
    expect(stdout).toContain(`> - \`.paqad/decisions/resolved/${deps.id}.json\` holds an unsettled git merge conflict`);
    expect(stdout).toContain('> - `.paqad/decisions/resolved/D-9.json` is empty');
    expect(stdout).not.toContain('No decisions were recorded');
    expect(stderr).toContain('D-9.json is empty');
  });

  function worked() {
    const { project, source } = branched();
    project.write('package.json', '{}');
    rule(project, 'Sourcé', source.files, { supersedes: source.id, chosen: 'o1' });
    project.write('.paqad/decisions/resolved/D-9.json', '');
    project.commit('Work');
    return project;
  }

  test.each(['--sparse-index', '--no-sparse-index'])('is nothing more in a sparse checkout, with %s', async (index) => {
    const project = worked();
    const exports = async () => [await section(project), (await project.cli(['export'])).stdout.split('D-9')[1]];
    const records = async () => (await project.cli(['export', '--format', 'adr', '--out', '.git/adr'])).stdout;
    const whole = [await exports(), await records()];
    project.git('sparse-checkout', 'set', index, 'src');
    expect(project.names('resolved')).toEqual([]);
    expect([await exports(), await records()]).toEqual(whole);
    expect(await rulesIn(project)).toEqual({ Deps: 'package.json' });
  });

  test('is what a partial clone has not fetched', async () => {
    const project = worked();
    project.git('config', 'uploadpack.allowFilter', 'true');
    const clone = scratchProject();
    clone.git('clone', '-q', '--sparse', '--filter=blob:none', pathToFileURL(project.root).href, '.');
    const text = await section(clone);
    expect(text).toMatch(/Left out: 7 decisions that cannot be read.*this partial clone has not fetched it/s);
    expect(text).not.toContain('No decisions were recorded');
  });
});
