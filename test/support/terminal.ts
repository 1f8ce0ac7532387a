import { needs } from './needs';
import { CLI, start, type Project } from './project';

/** Runs the CLI with a real terminal on stdin. All that it prints comes back as `stdout`. */
export function atTerminal(project: Project, args: string[], typed?: string) {
  needs("util-linux's script");
  const command = [process.execPath, CLI, '--project-root', project.root, ...args];
  const line = command.map((word) => `'${word}'`).join(' ');
  return start('script', ['-qec', line, '/dev/null'], typed);
}
