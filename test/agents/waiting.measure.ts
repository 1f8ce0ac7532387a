// What a long wait costs each real host's model. The model does what each result's `next` says, and nothing else.
import { setTimeout as sleep } from 'node:timers/promises';
import { Store } from '../../src/store/store';
import { expect } from '../editor/support/fixtures';
import { announceEditor, answerAll } from '../support/agents';
import { CHECKOUT } from '../support/samples';
import { HOSTS, RECIPES, test } from './hosts';
import type { Move } from './model';

const MINUTES = Number(process.env.WAIT_MINUTES ?? 20);
const TWELVE_TOPICS = {
  title: CHECKOUT.title,
  decisions: ['web', 'ios', 'android'].flatMap((app) =>
    CHECKOUT.decisions.map((topic) => ({ ...topic, id: `${app}-${topic.id}`, problem: `${app}: ${topic.problem}` })),
  ),
};

const PROMISE = /Decision Panel will wake you[^"]*?end your turn\./g;
const WAKE_UP = /Decision Panel has news\..*?brief: true\./g;

function obedientModel() {
  const moves: Move[] = [];
  let promises = 0;
  function moveAfter(result: string, request: string): Move {
    if (moves.length === 0) return { tool: 'collect_decisions', input: TWELVE_TOPICS };
    if (result.includes('"status":"complete"')) return { say: 'Finished.' };
    if ((request.match(PROMISE)?.length ?? 0) > promises) {
      promises++;
      return { say: 'I have asked in the panel.' };
    }
    const id = /L-\w+/.exec(result)![0];
    return { tool: 'wait_for_decisions', input: { id, ...(result.includes('brief') && { brief: true }) } };
  }
  return { moves, step: (result: string, request: string) => moves[moves.push(moveAfter(result, request)) - 1] };
}

test.describe.configure({ mode: 'parallel' });

for (const host of HOSTS)
  test(`${RECIPES[host].name} waits ${MINUTES} minutes for twelve answers`, async ({ agents, project }) => {
    test.setTimeout((MINUTES + 10) * 60_000);
    await agents.setup(host);
    const store = new Store(project.root);
    const editor = await announceEditor(store);
    const { moves, step } = obedientModel();
    const { model } = await agents.open(host, Array(100).fill(step), {
      args: host === 'gemini' ? ['--approval-mode', 'yolo'] : [],
    });
    await expect.poll(() => project.names('pending'), { timeout: 240_000 }).toHaveLength(12);

    await sleep(MINUTES * 60_000);
    await answerAll(store, project.packets('pending')[0].collection.id);
    await expect.poll(() => moves.at(-1), { timeout: 120_000 }).toEqual({ say: 'Finished.' });
    await editor.stop();

    const calls = moves.filter((move) => 'tool' in move).length;
    const notices = [PROMISE, WAKE_UP].flatMap((text) => model.requests.at(-1)!.match(text) ?? []);
    const sizes = [...model.results, ...notices].map(({ length }) => length);
    const total = sizes.reduce((sum, size) => sum + size);
    console.log(`| ${RECIPES[host].name} | ${calls} calls | ${total} characters: ${sizes.join(' + ')} |`);
  });
