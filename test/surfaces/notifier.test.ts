// The system's notifier and the user's own command, as real child processes.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { notifierOn } from '../../src/editor/away/notifier';
import { runProgram, usersProgram } from '../../src/editor/away/program';
import { scratchProject } from '../support/desk';
import { needs } from '../support/needs';
import { AWKWARD, recorder } from '../support/recorder';

const ALERT = { title: `-e ${AWKWARD}`, message: AWKWARD };

/** A home folder, and a folder at the front of the PATH. */
function machine() {
  needs('sh');
  const [home, bin] = [scratchProject(), scratchProject()];
  vi.stubEnv('HOME', home.root);
  vi.stubEnv('PATH', ['.', bin.root, process.env.PATH].join(delimiter));
  onTestFinished(() => void vi.unstubAllEnvs());
  return { home, bin };
}

async function notified(system: Parameters<typeof notifierOn>[0], name: string) {
  const { home, bin } = machine();
  const { calls } = recorder(bin, name);
  await runProgram(notifierOn(system, ALERT, '/icon.png'));
  expect(existsSync(join(home.root, 'ran'))).toBe(false);
  const { args, env } = calls()[0]!;
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  expect(args.slice(0, end).join()).not.toContain('touch');
  return { texts: args.slice(end + 1), env };
}

test('on Linux the question is no option, escape or markup', async () => {
  expect((await notified('linux', 'notify-send')).texts).toEqual([
    ALERT.title,
    `--urgency=low "a" 'b' $(touch ran) \`touch ran\`; touch ran &amp; &lt;b&gt;C:\\\\new&lt;/b&gt; %PATH% é?`,
  ]);
});

test('on macOS it is an argument of the script', async () => {
  expect((await notified('darwin', 'osascript')).texts).toEqual([ALERT.title, AWKWARD]);
});

test.each(['win32', 'wsl'] as const)('on %s it is in variables that the script reads', async (system) => {
  const { env } = await notified(system, 'powershell.exe');
  expect(env.WSLENV!.split(':').map((name) => env[name])).toEqual([ALERT.title, AWKWARD]);
});

test('a command reads the question on stdin, and only its own words are in its command line', async () => {
  const { home, bin } = machine();
  const { calls } = recorder(bin, 'push');
  await runProgram(usersProgram('cat | push "two words" ~/sound', ALERT));
  await runProgram(usersProgram(['push', '$HOME; x'], ALERT));
  expect(calls().map(({ args }) => args)).toEqual([['two words', join(home.root, 'sound')], ['$HOME; x']]);
  expect(calls().map(({ input }) => JSON.parse(input))).toEqual([ALERT, ALERT]);
  expect(existsSync(join(home.root, 'ran'))).toBe(false);
});

test("a project's own program of that name is not run, though the editor was started there", async () => {
  const { bin } = machine();
  const [project, before] = [scratchProject(), process.cwd()];
  const [own, real] = [recorder(project, 'notify-send'), recorder(bin, 'notify-send')];
  process.chdir(project.root);
  try {
    await runProgram(notifierOn('linux', ALERT, '/icon.png'));
    await runProgram(usersProgram('notify-send', ALERT));
  } finally {
    process.chdir(before);
  }
  expect([own.calls().length, real.calls().length]).toEqual([0, 2]);
});

test.each([
  [['no-such-player'], 'no-such-player was not found'],
  ['no-such-player', /status 127: .*no-such-player/],
  ['printf "bad\\ntoken" >&2; exit 3', 'it ended with status 3: bad token'],
  ['kill -TERM $$', 'it ended with SIGTERM'],
  [['afplay', 3], 'a list of a program and its arguments'],
  [{ run: 'afplay' }, 'a list of a program and its arguments'],
])('the failure of %j names its cause', async (command, cause) => {
  machine();
  await expect(async () => runProgram(usersProgram(command, ALERT))).rejects.toThrow(cause);
});

test('a command may leave a long input unread, and print any amount', async () => {
  machine();
  const command = 'head -c 5000000 /dev/zero; head -c 5000000 /dev/zero >&2';
  await expect(runProgram(usersProgram(command, { message: 'x'.repeat(1_000_000) }))).resolves.toBeUndefined();
});

test('a command that hangs is stopped with all that it started', async () => {
  const { home } = machine();
  execFileSync('mkfifo', ['held'], { cwd: home.root });
  // The read ends when the last process that holds the pipe does.
  const held = readFile(join(home.root, 'held'), 'utf8');
  const hanging = runProgram(usersProgram('(echo started; sleep 600) > held & wait', ALERT), 2000);
  await expect(hanging).rejects.toThrow('stopped after 2 seconds');
  expect(await held).toBe('started\n');
});
