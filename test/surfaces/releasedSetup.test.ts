// A release's setup.json holds the agent configuration that it wrote, for a project and for a home folder.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOSTS } from '../../src/agents/hosts/all';
import { survey } from '../../src/agents/setup/survey';
import { snapshot } from '../support/agents';
import { ROOT } from '../support/project';
import { openPacket } from '../support/samples';
import { ALL, workstation } from '../support/workstation';

const FIXTURES = join(ROOT, 'test/fixtures');
const RELEASES = readdirSync(FIXTURES).filter((name) => existsSync(join(FIXTURES, name, 'setup.json')));

describe.each(RELEASES)('the setup of release %s', (release) => {
  const written = JSON.parse(readFileSync(join(FIXTURES, release, 'setup.json'), 'utf8'));

  test.each(['project', 'user'] as const)('is recognised for the %s, and removed whole', async (level) => {
    const { project, home, machine, setup } = workstation();
    const folder = level === 'user' ? home : project;
    for (const [file, text] of Object.entries<string>(written[level])) folder.write(file, text);
    const statuses = survey(level === 'user' ? {} : { root: project.root }, machine);
    expect(statuses.flatMap(({ host, connected }) => (connected ? host : []))).toEqual(HOSTS);
    expect(await setup([...ALL, '--remove', ...(level === 'user' ? ['--user'] : [])])).toMatchObject({ code: 0 });
    expect(JSON.stringify(snapshot(folder.root))).not.toMatch(/decision/i);
  });

  test('has only hook commands that still run, and that tell a new session what is open', async () => {
    const { project, env } = workstation();
    project.writePacket('parked', openPacket());
    const commands = new Set(JSON.stringify(written).match(/\bhook \w+( --[\w-]+| \d+)*/g));
    expect(commands.size).toBeGreaterThan(HOSTS.length);
    for (const command of commands) {
      const event = { hook_event_name: 'SessionStart', session_id: project.root + command, cwd: project.root };
      const { code, stdout, stderr } = await project.cli(command.split(' '), JSON.stringify(event), { env });
      expect({ command, code, stderr }).toEqual({ command, code: 0, stderr: '' });
      if (!command.includes('--wake')) expect(stdout, command).toContain('Which queue');
    }
  });
});
