// A line that was decided on, and the ways in which later work disturbs it without changing it.
import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decision } from './historyShop';
import type { Project } from './project';

export const DECIDED = 'const MAX = 3;';
export const RIDER = 'Which logo?';

const HEAD = "import { send } from './net';\n\nexport function ping(host) {\n  return send(host, 'ping');\n}\n";
const BLOCK = `\n${DECIDED}\nexport function retry(job) {\n  return job.run({ attempts: MAX, backoff: 'linear' });\n}\n`;
const TAIL = '\nexport function close(socket) {\n  socket.end();\n}\n';

/** The files of one case, in a folder of their own. */
export function codeIn(project: Project, folder = 'src') {
  const path = (name: string) => `${folder}/${name}`;
  const read = (name: string) => readFileSync(join(project.root, path(name)), 'utf8');
  const write = (name: string, text: string) => project.write(path(name), text);
  const edit = (name: string, change: (text: string) => string) => write(name, change(read(name)));
  const right = decision(`How many retries in ${folder}?`, ['Three', 'Five']);
  return {
    path,
    read,
    write,
    edit,
    right,
    start() {
      write('jobs.js', HEAD + TAIL);
      write('other.js', 'export const unrelated = true;\n');
      project.commit('Start');
      write('jobs.js', HEAD + BLOCK + TAIL);
      project.writePacket('resolved', right);
      project.commit('Retry three times');
      return this;
    },
    /** An unrelated decision, to ride along with what comes next. */
    ride() {
      const rider = decision(RIDER, ['Blue', 'Red']);
      project.writePacket('resolved', rider);
      return rider;
    },
    move(from: string, to: string) {
      mkdirSync(dirname(join(project.root, path(to))), { recursive: true });
      renameSync(join(project.root, path(from)), join(project.root, path(to)));
    },
    lineOf: (name: string, text = 'MAX = 3') =>
      read(name)
        .split('\n')
        .findIndex((line) => line.includes(text)) + 1,
  };
}

export type Code = ReturnType<typeof codeIn>;

const indented = (text: string) => text.replace(/^(?=.)/gm, '\t\t');

function shift(code: Code, lines: string, to: string, text: string) {
  code.edit('jobs.js', (old) => old.replace(lines, ''));
  code.write(to, text);
  return to;
}

/** Each returns the file that has the line afterwards. */
export const DISTURBANCES: Record<string, (code: Code) => string> = {
  'a re-indent': (code) => (code.edit('jobs.js', indented), 'jobs.js'),
  'a rename': (code) => (code.move('jobs.js', 'queue/work é.js'), 'queue/work é.js'),
  'a move to a new file': (code) => shift(code, BLOCK, 'retry.js', `// Retrying.\n${BLOCK}`),
  'a move to an old file': (code) => shift(code, BLOCK, 'other.js', code.read('other.js') + indented(BLOCK)),
  'a move of one short line': (code) => shift(code, `${DECIDED}\n`, 'limits.js', `// Limits.\n${DECIDED}\n`),
  'a move within the file': (code) => shift(code, BLOCK, 'jobs.js', BLOCK + HEAD + TAIL),
  'a rename with a re-indent': (code) => {
    code.move('jobs.js', 'work.js');
    code.edit('work.js', indented);
    return 'work.js';
  },
  'a change to CRLF': (code) => (code.edit('jobs.js', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`), 'jobs.js'),
  'a formatter': (code) => {
    const wrapped = (text: string) => text.replace(/\{ (attempts: MAX,) (.*) \}/, '{\n    $1\n    $2,\n  }');
    code.edit('jobs.js', (text) => wrapped(text).replaceAll("'", '"').replaceAll(';', ''));
    return 'jobs.js';
  },
};
