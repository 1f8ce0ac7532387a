// A rule that loses a merge conflict comes back to no agent, here or in a teammate's clone.
import { expect, test } from 'vitest';
import { settleConflict } from '../../src/operations/actions/conflicts';
import { setRule } from '../../src/operations/actions/rules';
import { digestOfConflict } from '../../src/review/conflicts/conflict';
import { conflictsIn } from '../../src/review/conflicts/read';
import { historyOf } from '../../src/review/histories';
import { stageDecisions } from '../../src/review/stage';
import { desk, scratchProject } from '../support/desk';
import { closedTwice, conflictIn } from '../support/merges';
import { sessionIn } from '../support/recall';

test('the file hook tells the answer that was kept, and not the rule that lost', async () => {
  const { project, store, person, answer } = desk();
  const answers = (key: string) => (id: string) => answer(id, key);
  const { id } = await closedTwice(project, answers('sqs'), answers('rabbit'), { files: ['jobs.ts'] });
  await setRule(person, id, true);
  project.commit('Rule');
  conflictIn(project, 'merge', 'theirs');
  const [conflict] = await conflictsIn(await historyOf(store).refresh(), true);
  await settleConflict(person, { id, shown: digestOfConflict(conflict!), side: 1 });
  await stageDecisions(await historyOf(store).refresh());
  project.git('commit', '-qm', 'Merge');
  const clone = scratchProject().initGit();
  clone.git('pull', '-q', project.root, 'main');
  for (const checkout of [project, clone]) {
    const text = await sessionIn(checkout).read('jobs.ts');
    expect(text).toContain('Answer: "RabbitMQ"');
    expect(text).not.toMatch(/Rule for|Answer: "SQS"/);
  }
});
