// The question tools of the real Codex, Gemini CLI and Copilot CLI in a terminal, beside the real panel.
import { expect } from '../editor/support/fixtures';
import {
  answersOnRecord,
  CHECKS,
  CODEX_ASYNC,
  CODEX_BLOCKING,
  COPILOT_FORM,
  GEMINI_QUESTIONS,
  STORAGE,
} from '../support/hostDialogs';
import { RECIPES, test, type HostId } from './hosts';
import type { Move } from './model';

interface Case {
  host: HostId;
  ask: Move & { tool: string };
  args?: string[];
  /** Keys that bring it into the mode that has the tool, and what it then shows. */
  mode?: [key: string, screen: RegExp];
  /** What the model does while its dialog is open. */
  meanwhile?: Move[];
  /** What the model is told for Redis and Browser tests, if not those words. */
  told?: RegExp;
  /** The key that cancels its turn, if not Escape. */
  cancel?: string;
  /** Picks Postgres and Lint in the host's own dialog: what it shows, and the key to press then. */
  keys: [screen: RegExp, key: string][];
}

const SLEEP = { tool: 'sleep', input: { duration_ms: 120_000 } };
const DONE = { say: 'Done.' };

const CASES: Case[] = [
  {
    host: 'codex',
    ask: { tool: 'request_user_input_async', input: CODEX_ASYNC },
    // The questions go when the turn ends, and each reply ends a sleep.
    meanwhile: [SLEEP, SLEEP],
    keys: [
      [/2 questions\s+shift\+← to answer/, 'S-Left'],
      [/› 1\. Postgres/, 'Enter'],
      [/Re: Where should carts[^›]*› 1\. Lint/, 'Enter'],
    ],
  },
  {
    host: 'codex',
    ask: { tool: 'request_user_input', input: CODEX_BLOCKING },
    args: ['-m', 'gpt-5.4'],
    mode: ['BTab', /Plan mode/],
    keys: [
      [/› 1\. Postgres/, 'Enter'],
      [/› 1\. Lint/, 'Enter'],
    ],
  },
  {
    host: 'gemini',
    ask: { tool: 'ask_user', input: GEMINI_QUESTIONS },
    keys: [
      [/● 1\. +Postgres/, 'Enter'],
      [/● 1\. \[ \] Lint/, 'Enter'],
      [/● 1\. \[x\] Lint/, 'Tab'],
      [/Review your answers/, 'Enter'],
    ],
  },
  {
    host: 'copilot',
    ask: { tool: 'ask_user', input: COPILOT_FORM },
    cancel: 'C-c',
    told: /"kv"[^]*"e2e"/,
    keys: [
      [/❯ Postgres/, 'Enter'],
      [/❯ • Lint/, 'Space'],
      [/❯ ✓ Lint/, 'Enter'],
    ],
  },
];

const IN_PANEL = ['Redis via panel', 'Browser tests via panel'];
const IN_HOST = ['Postgres via host', 'Lint via host'];

for (const {
  host,
  ask,
  args,
  mode,
  meanwhile = [],
  cancel = 'Escape',
  told = /"Redis"[^]*"Browser tests"/,
  keys,
} of CASES)
  test(`${RECIPES[host].name}'s ${ask.tool} is answered in the panel, or in its own dialog when the user is away`, async ({
    agents,
    project,
    openEditor,
  }) => {
    test.slow();
    await agents.setup(host);
    const editor = await openEditor();
    const panel = await editor.showPanel();
    const script: Move[] = [DONE];
    const { model, terminal } = await agents.open(host, script, { args });
    await terminal.shows(DONE.say);
    // The key does nothing until the turn has quite ended.
    if (mode)
      await expect(async () => {
        terminal.keys(mode[0]);
        await expect.poll(terminal.screen, { timeout: 5000 }).toMatch(mode[1]);
      }).toPass();

    async function turn(name: string, moves: Move[], user: () => Promise<void>) {
      script.push(ask, ...moves, { say: `Through with ${name}.` });
      await terminal.type(`Ask me ${name}`);
      await user();
      await terminal.shows(`Through with ${name}.`);
      expect(project.names('pending')).toEqual([]);
    }

    async function answerInTerminal() {
      for (const [index, [screen, key]] of keys.entries()) {
        await terminal.shows(screen);
        // A reply that came before its move in `meanwhile` would leave that move waiting for another.
        await expect.poll(() => script.length - model.requests.length).toBeLessThanOrEqual(keys.length - index);
        expect(project.names('pending')).toEqual([]);
        terminal.keys(key);
      }
    }

    await editor.setFocused(true);
    await turn('at the editor', [], async () => {
      await panel.shows(STORAGE);
      await expect(panel.presence).toContainText(`${RECIPES[host].name} is waiting`);
      await expect(panel.option('Postgres')).toBeChecked();
      await panel.answer('Redis');
      await panel.shows(CHECKS);
      await panel.answer('Browser tests');
    });
    expect(model.results[0]).toMatch(told);
    expect(answersOnRecord(project)).toEqual(IN_PANEL);

    await editor.setFocused(false);
    await turn('while away', meanwhile, answerInTerminal);
    expect(answersOnRecord(project)).toEqual([...IN_PANEL, ...IN_HOST]);
    expect(project.names('withdrawn')).toEqual([]);

    await editor.setFocused(true);
    await turn('before leaving', meanwhile, async () => {
      await expect.poll(() => project.names('pending')).toHaveLength(2);
      await editor.setFocused(false);
      await answerInTerminal();
    });
    expect(answersOnRecord(project)).toEqual([...IN_PANEL, ...IN_HOST, ...IN_HOST]);

    await editor.setFocused(true);
    script.push(ask);
    await terminal.type('Ask me, and be interrupted');
    await expect.poll(() => project.names('pending')).toHaveLength(2);
    terminal.keys(cancel);
    await expect.poll(() => project.names('pending')).toEqual([]);
    expect(project.names('resolved')).toHaveLength(6);
  });
