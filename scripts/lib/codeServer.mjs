import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { run } from './project.mjs';

export function writeUserSettings(userData, settings) {
  mkdirSync(join(userData, 'User'), { recursive: true });
  writeFileSync(join(userData, 'User', 'settings.json'), JSON.stringify(settings, null, 2));
}

/** Starts code-server on loopback with a throwaway profile in `folder`. Without a `password` it is open, which is for tests only. */
export async function startCodeServer({
  executable,
  folder,
  vsixFiles,
  settings,
  password,
  checksTrust = false,
  env = {},
}) {
  const home = join(folder, 'home');
  const userData = join(folder, 'user-data');
  mkdirSync(home, { recursive: true });
  writeUserSettings(userData, settings);
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(VSCODE_|CODE_SERVER_|XDG_|HASHED_PASSWORD$|PORT$)/.test(name),
  );
  const environment = {
    ...Object.fromEntries(inherited),
    // conda-forge's code-server brings its own Node.
    PATH: `${dirname(executable)}${delimiter}${process.env.PATH}`,
    HOME: home,
    EXTENSIONS_GALLERY: '{}',
    ...(password && { PASSWORD: password }),
    ...env,
  };
  const profile = ['--user-data-dir', userData, '--extensions-dir', join(folder, 'extensions')];
  run(executable, [...profile, ...vsixFiles.flatMap((file) => ['--install-extension', file])], {
    env: environment,
    stdio: 'pipe',
  });

  const flags = [
    '--auth',
    password ? 'password' : 'none',
    '--bind-addr',
    '127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
  ];
  if (!checksTrust) flags.push('--disable-workspace-trust');
  const server = spawn(executable, [...profile, ...flags], {
    env: environment,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const stop = () => {
    try {
      process.kill(-server.pid, 'SIGKILL');
    } catch {
      // It has already ended.
    }
  };
  process.on('exit', stop);

  let output = '';
  const url = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      output += chunk;
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output);
      if (address) resolve(address[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', () => reject(new Error(`code-server ended before it was ready:\n${output}`)));
  });
  return { url, home, userData, stop, output: () => output };
}
