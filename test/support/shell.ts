// A shell in a real pseudo-terminal, whose screen is drawn by the emulator that VS Code uses. For vitest only.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Terminal } from '@xterm/headless';
import { expect, onTestFinished } from 'vitest';
import { QUIET_MS } from '../../src/inbox/gate';
import { scratchProject } from './desk';
import { needs } from './needs';
import { CLI, type Project } from './project';

export const KEY = {
  enter: '\r',
  tab: '\t',
  escape: '\x1b',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  pageDown: '\x1b[6~',
  ctrlC: '\x03',
  ctrlO: '\x0f',
  ctrlZ: '\x1a',
};

export async function openShell(project: Project, { columns = 100, rows = 34, env = {} } = {}) {
  needs("util-linux's script");
  const home = scratchProject().root;
  const terminal = new Terminal({ cols: columns, rows, allowProposedApi: true });
  const child = spawn('script', ['-qec', 'exec sh -i', '/dev/null'], {
    cwd: project.root,
    env: { PATH: process.env.PATH, HOME: home, TERM: 'xterm-256color', PS1: '$ ', ...env },
  });
  const pid = () => Number(readFileSync(join(home, 'pid'), 'utf8'));
  onTestFinished(() => {
    // A program that is only hung up on still saves its drafts, into folders that are being removed.
    if (existsSync(join(home, 'pid')) && !/exit \d+\s+\$\s*$/.test(screen()))
      spawnSync('sh', ['-c', `kill -KILL ${pid()}`]);
    child.kill('SIGKILL');
  });
  const seen = { bytes: '', bells: 0 };
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    seen.bytes += chunk;
    terminal.write(chunk);
  });
  terminal.onBell(() => seen.bells++);

  const send = (bytes: string) => void child.stdin.write(bytes);
  const screen = () => {
    const { active } = terminal.buffer;
    const line = (row: number) => active.getLine(active.baseY + row)!.translateToString(true, 0, terminal.cols);
    return Array.from({ length: terminal.rows }, (_, row) => line(row)).join('\n');
  };
  const shows = (text: string | RegExp) => expect.poll(screen).toMatch(text);
  const stty = (...args: string[]) => {
    const device = readFileSync(join(home, 'tty'), 'utf8').trim();
    return execFileSync('stty', ['-F', device, ...args], { encoding: 'utf8' });
  };
  const resize = (columns: number, rows: number) => {
    terminal.resize(columns, rows);
    stty('columns', String(columns), 'rows', String(rows));
  };

  send('tty > ~/tty; echo ready $?\n');
  await shows('ready 0');
  resize(columns, rows);
  return {
    terminal,
    seen,
    send,
    screen,
    shows,
    resize,
    hangUp: () => child.kill('SIGKILL'),
    /** The id of the process that `run` started last. */
    pid,
    /** All that a program must put back as it found it. */
    modes: () => ({ line: stty('-g'), buffer: terminal.buffer.active.type, ...terminal.modes }),
    run: (args: string) =>
      send(`sh -c 'echo $$ > ~/pid; exec "$0" "$@"' '${process.execPath}' '${CLI}' ${args}; echo exit $?\n`),
    /** Waits for the text, takes the time to read it, and presses a key. */
    async on(text: string | RegExp, key: string) {
      await shows(text);
      await sleep(QUIET_MS + 100);
      send(key);
    },
  };
}

export type Shell = Awaited<ReturnType<typeof openShell>>;
