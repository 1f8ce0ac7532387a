// Starts each real host, with or without a terminal. Only its model, login and trust are set here: the rest comes from setup.
import { dirname, resolve } from 'node:path';
import { agentHost } from '../../scripts/lib/agentHosts.mjs';
import { expect, test as base } from '../editor/support/fixtures';
import { CLI, Project, scratchFolder, start } from '../support/project';
import { INTERACTIVE } from './interactive';
import { startModel, type Move, type Step } from './model';
import { openTerminal } from './terminal';

export type HostId = 'claude' | 'codex' | 'gemini' | 'copilot';

interface Recipe {
  name: string;
  prepare(home: Project, url: string, root: string): { args: string[]; env: Record<string, string> };
  /** A call of the host's own tool that writes a file. */
  write(path: string): Move;
  read(path: string): Move;
}

/** On a loaded machine, these hosts would otherwise begin their first turn before any server has started. */
const STARTUP_MS = '60000';

export const RECIPES: Record<HostId, Recipe> = {
  claude: {
    name: 'Claude Code',
    prepare: (_home, url) => ({
      args: ['-p', 'go', '--allowedTools', 'mcp__decisions,Write'],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'dummy',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_MCP_STARTUP_WAIT_MS: STARTUP_MS,
      },
    }),
    write: (file_path) => ({ tool: 'Write', input: { file_path, content: 'x' } }),
    read: (file_path) => ({ tool: 'Read', input: { file_path } }),
  },
  codex: {
    name: 'Codex',
    prepare(home, url, root) {
      home.write(
        '.codex/config.toml',
        `model_provider = "scripted"
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
mcp_optional_startup_grace_ms = ${STARTUP_MS}
analytics.enabled = false
features = { apps = false, plugins = false }
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "MODEL_KEY" }
projects.${JSON.stringify(root)}.trust_level = "trusted"
`,
      );
      // The flag stands for the user's review of the hooks, which needs a terminal.
      return { args: ['exec', '--dangerously-bypass-hook-trust', 'go'], env: { MODEL_KEY: 'dummy' } };
    },
    write(path) {
      const patch = `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`;
      return { tool: 'exec', input: `text(await tools.apply_patch(${JSON.stringify(patch)}))` };
    },
    read: (path) => ({
      tool: 'exec',
      input: `text(await tools.exec_command(${JSON.stringify({ cmd: `cat '${path}'` })}))`,
    }),
  },
  gemini: {
    name: 'Gemini CLI',
    prepare(home, url) {
      home.write('.gemini/settings.json', {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      });
      return {
        args: ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', 'go'],
        env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      };
    },
    write: (file_path) => ({ tool: 'write_file', input: { file_path, content: 'x' } }),
    read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
  },
  copilot: {
    name: 'Copilot CLI',
    prepare: (_home, url) => ({
      args: ['-p', 'go'],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_MODEL: 'gpt-4.1',
        COPILOT_ALLOW_ALL: 'true',
        COPILOT_AUTO_UPDATE: 'false',
      },
    }),
    write: (path) => ({ tool: 'create', input: { path, file_text: 'x' } }),
    read: (path) => ({ tool: 'view', input: { path } }),
  },
};

export const HOSTS = Object.keys(RECIPES) as HostId[];

interface Where {
  folder?: string;
  args?: string[];
}

function agentsOf(project: Project, home: Project, stops: (() => unknown)[]) {
  const bare = { HOME: home.root, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };

  /** Writes the host's own settings into the home folder, which has to come before a setup for all projects. */
  async function install(host: HostId, script: Step[], { folder = '', args: more = [] }: Where = {}) {
    const model = await startModel(script);
    stops.push(model.stop);
    const recipe = RECIPES[host].prepare(home, model.url, project.root);
    const [cwd, env] = [resolve(project.root, folder), { ...bare, ...recipe.env }];
    const [program, ...first] = agentHost(host);
    return {
      model,
      run() {
        const exit = start(program, [...first, ...recipe.args, ...more], '', { cwd, env });
        stops.push(() => exit.child.kill());
        return exit;
      },
      /** Adds what it needs in a terminal, and gives the function that starts it there and sends its first prompt. */
      forTerminal() {
        const { prepare, ready, serversStarted } = INTERACTIVE[host];
        const command = [program, ...first, ...prepare(home, project.root), ...more];
        return async (prompt = 'Please begin') => {
          const before = serversStarted?.(home) ?? 0;
          const terminal = openTerminal(command, cwd, env);
          stops.push(terminal.close);
          await terminal.shows(ready);
          if (serversStarted)
            await expect.poll(() => serversStarted(home), { timeout: 60_000 }).toBeGreaterThan(before);
          await terminal.type(prompt);
          return terminal;
        };
      },
    };
  }

  return {
    home,
    install,
    async setup(...args: string[]) {
      const { code, stderr } = await start(process.execPath, [CLI, 'setup', ...args], '', {
        cwd: project.root,
        env: bare,
      });
      if (code !== 0) throw new Error(stderr);
    },
    async run(host: HostId, script: Step[], where?: Where) {
      const { model, run } = await install(host, script, where);
      return { model, exit: run() };
    },
    async open(host: HostId, script: Step[], where?: Where) {
      const { model, forTerminal } = await install(host, script, where);
      return { model, terminal: await forTerminal()() };
    },
  };
}

export const test = base.extend<{ home: Project; agents: ReturnType<typeof agentsOf> }>({
  // eslint-disable-next-line no-empty-pattern
  project: async ({}, use) => {
    const project = new Project(scratchFolder('my project ')).initGit();
    await use(project);
    // A hook whose host has just been closed may still be writing.
    await expect(() => project.remove()).toPass();
  },
  // eslint-disable-next-line no-empty-pattern
  home: async ({}, use) => {
    const home = new Project(scratchFolder("o'neil home "));
    await use(home);
    await expect(() => home.remove()).toPass();
  },
  agents: async ({ project, home }, use) => {
    const stops: (() => unknown)[] = [];
    await use(agentsOf(project, home, stops));
    for (const stop of stops.reverse()) stop();
  },
});

/** For agents that the editor connects, which therefore share its home folder. */
export const testInEditorsHome = test.extend({ home: ({ launcher }, use) => use(new Project(launcher.home)) });
