import { CLI, start, type Project } from './project';

/** Runs the CLI with a real terminal on stdin. All that it prints comes back as `stdout`. */
export function atTerminal(project: Project, args: string[], typed?: string) {
  const command = [process.execPath, CLI, '--project-root', project.root, ...args];
  const line = command.map((word) => `'${word}'`).join(' ');
  const flags = process.platform === 'darwin' ? ['-q', '/dev/null', ...command] : ['-qec', line, '/dev/null'];
  return start('script', flags, typed);
}
