// Two ways to a real VS Code with the packaged extension: code-server in Chromium, or the desktop build.
import { _electron, chromium as browserType, type BrowserContextOptions, type Page } from '@playwright/test';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { startCodeServer, writeUserSettings } from '../../../scripts/lib/codeServer.mjs';
import { chromium, codeServer, DESKTOP } from '../../../scripts/lib/editors.mjs';
import { run } from '../../../scripts/lib/project.mjs';
import { HOSTS } from '../../../src/agents/hosts/all';
import { ROOT, scratchFolder } from '../../support/project';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.reduceMotion': 'on',
  'security.workspace.trust.startupPrompt': 'never',
  'window.dialogStyle': 'custom',
  'telemetry.telemetryLevel': 'off',
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  // Otherwise code-server keeps searching for ports, at a few per cent of a core.
  'remote.autoForwardPortsSource': 'output',
  'git.openRepositoryInParentFolders': 'never',
  // Or they would show on the desktop of whoever runs the tests.
  'decisionPanel.systemNotifications': false,
};

export interface LaunchOptions {
  version: string;
  checksTrust: boolean;
  /** The build of Decision Panel to install, if not this one. */
  vsix?: string;
  /** The folders of extensions to install beside those in test/editor/extensions. */
  extraExtensions?: string[];
}

export interface WindowOptions {
  settings?: object;
  browser?: BrowserContextOptions;
  /** A module exporting `run`, which the editor runs as an extension test. */
  suite?: string;
}

export interface Launcher {
  kind: 'code-server' | 'desktop';
  /** The editor's home folder. */
  home: string;
  /** Where each extension host's driver says how to reach it. */
  hosts: string;
  open(path: string, options: WindowOptions): Promise<{ page: Page; close(): Promise<void> }>;
  stop(): Promise<void>;
}

async function packagedExtensions(folder: string, { vsix, extraExtensions = [] }: LaunchOptions) {
  const { createVSIX } = await import('@vscode/vsce');
  const sources = join(__dirname, '../extensions');
  const files = [vsix ?? join(ROOT, 'decision-panel.vsix')];
  for (const source of [...readdirSync(sources).map((name) => join(sources, name)), ...extraExtensions]) {
    files.push(join(folder, `${basename(source)}.vsix`));
    const log = console.log;
    console.log = () => undefined;
    await createVSIX({
      cwd: source,
      packagePath: files.at(-1),
      dependencies: false,
      allowMissingRepository: true,
      skipLicense: true,
      allowStarActivation: true,
    }).finally(() => (console.log = log));
  }
  return files;
}

export async function launch(options: LaunchOptions): Promise<Launcher> {
  const folder = scratchFolder('dp-editor-');
  const hosts = join(folder, 'hosts');
  mkdirSync(hosts);
  const shared = {
    ...options,
    folder,
    hosts,
    vsixFiles: await packagedExtensions(folder, options),
    env: {
      DECISION_PANEL_TEST_HOSTS: hosts,
      // These would lead setup out of the scratch home, to the developer's own agents.
      ...Object.fromEntries(HOSTS.flatMap(({ user }) => (user.variable ? [[user.variable, '']] : []))),
    },
  };
  const executable = codeServer(options.version);
  const launcher = executable ? await inBrowser(executable, shared) : await onDesktop(shared);
  return {
    ...launcher,
    async stop() {
      await launcher.stop();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

type Shared = LaunchOptions & { folder: string; hosts: string; vsixFiles: string[]; env: Record<string, string> };

async function inBrowser(executable: string, shared: Shared): Promise<Launcher> {
  const server = await startCodeServer({ ...shared, executable, settings: SETTINGS });
  const browser = await browserType.launch({
    executablePath: chromium(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const remote = (path: string) => `vscode-remote://${new URL(server.url).host}${path}`;
  return {
    kind: 'code-server',
    home: server.home,
    hosts: shared.hosts,
    async open(path, { settings, browser: browserOptions, suite }) {
      writeUserSettings(server.userData, { ...SETTINGS, ...settings });
      const context = await browser.newContext({
        viewport: { width: 1280, height: 860 },
        permissions: ['clipboard-read', 'clipboard-write'],
        ...browserOptions,
      });
      const page = await context.newPage();
      const query = new URLSearchParams({ [path.endsWith('.code-workspace') ? 'workspace' : 'folder']: path });
      if (suite)
        query.set(
          'payload',
          JSON.stringify([
            ['extensionDevelopmentPath', remote(ROOT)],
            ['extensionTestsPath', remote(suite)],
          ]),
        );
      await page.goto(`${server.url}/?${query}`);
      return { page, close: () => context.close() };
    },
    async stop() {
      await browser.close();
      server.stop();
    },
  };
}

async function onDesktop({ version, checksTrust, folder, hosts, vsixFiles, env }: Shared): Promise<Launcher> {
  const { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } = await import('@vscode/test-electron');
  const executablePath = await downloadAndUnzipVSCode(DESKTOP[version]);
  const [home, userData] = [join(folder, 'home'), join(folder, 'user-data')];
  mkdirSync(home);
  const profile = ['--user-data-dir', userData, '--extensions-dir', join(folder, 'extensions')];
  run(resolveCliPathFromVSCodeExecutablePath(executablePath), [
    ...profile,
    ...vsixFiles.flatMap((file) => ['--install-extension', file]),
  ]);
  let windows = 0;
  return {
    kind: 'desktop',
    home,
    hosts,
    async open(path, { settings, suite }) {
      // A second window on one profile would be handed to the first process, out of Playwright's reach.
      const ownData = `${userData}-${++windows}`;
      writeUserSettings(ownData, { ...SETTINGS, ...settings });
      const args = [
        path,
        '--user-data-dir',
        ownData,
        ...profile.slice(2),
        '--no-sandbox',
        '--skip-welcome',
        '--skip-release-notes',
        '--disable-updates',
      ];
      if (!checksTrust) args.push('--disable-workspace-trust');
      if (suite) args.push(`--extensionDevelopmentPath=${ROOT}`, `--extensionTestsPath=${suite}`);
      const app = await _electron.launch({
        executablePath,
        args,
        env: { ...process.env, ...env, HOME: home, USERPROFILE: home },
      });
      return { page: await app.firstWindow(), close: () => app.close() };
    },
    stop: async () => undefined,
  };
}
