// A project and a scratch home folder, in which setup runs as a real process. For vitest only.
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { thisMachine } from '../../src/agents/setup/machine';
import { parseJson } from '../../src/util/json';
import { scratchProject } from './desk';
import { has } from './needs';
import { SYSTEM_PATH } from './programs';
import { CLI, Project, ROOT, scratchFolder, start } from './project';

export const ALL = ['claude', 'codex', 'gemini', 'copilot', 'cursor'];

export function workstation(variables: Record<string, string> = {}) {
  const project = scratchProject();
  // Setup runs no git. It only looks for the project's top.
  if (has('git')) project.initGit();
  else mkdirSync(join(project.root, '.git'));
  const home = new Project(scratchFolder("o'neil $HOME "));
  onTestFinished(() => home.remove());
  const PATH = [join(home.root, 'bin'), ...SYSTEM_PATH].join(delimiter);
  const env = { HOME: home.root, USERPROFILE: home.root, PATH, ...variables };
  const read = (file: string) => readFileSync(join(project.root, file), 'utf8');
  return {
    project,
    home,
    env,
    read,
    machine: { ...thisMachine(ROOT), home: home.root, path: [], env },
    json: (file: string): any => parseJson(read(file)),
    setup: (args: string[], { cli = CLI, cwd = project.root } = {}) =>
      start(process.execPath, [cli, 'setup', ...args], '', { cwd, env }),
  };
}
