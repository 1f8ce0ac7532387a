// How setup names the files and the agents that it is about to change.
import { expect, test } from 'vitest';
import { workstation } from '../support/workstation';

const LAUNCHER = '~/.decision-panel/bin/decision-panel';

test('for all projects, the launcher is named from the home folder like the other files', async () => {
  const { setup } = workstation();
  const { stdout } = await setup(['--user', 'claude']);
  expect(stdout).toContain(`  write   ${LAUNCHER}`);
  expect(stdout).toContain(`Wrote:\n  ${LAUNCHER}`);
});

test('a launcher that cannot be written is not listed as written', async () => {
  const { home, setup } = workstation();
  home.write('.decision-panel', 'in the way');
  const { stdout, stderr } = await setup(['--user', 'claude']);
  expect(stdout).toContain('No file was written.');
  expect(stderr).toContain(LAUNCHER);
});

test.each([[['--user']], [[]]])('setup %j --remove names only the agents that are connected', async (level) => {
  const { setup } = workstation();
  await setup([...level, 'claude', 'gemini']);
  const { stdout } = await setup([...level, '--remove', '--dry-run']);
  expect(stdout).toMatch(/^Disconnect Claude Code and Gemini CLI[,:]/);
});
