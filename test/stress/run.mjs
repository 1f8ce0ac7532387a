// One stress run: its workers, its repositories and its faults. Files are judged with plain JSON.parse, not with the product's reader.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../scripts/lib/project.mjs';

export const ROUNDS_A_PROJECT = 10;
export const SHARED = '.git/decision-panel';
const FOLDERS = ['pending', 'parked', 'resolved', 'withdrawn'];
const WORKTREES = ['one', 'two'];

function withGit(root) {
  mkdirSync(root);
  const settings = ['user.name=Stress', 'user.email=stress@example.com', 'commit.gpgsign=false'];
  const git = (...args) => execFileSync('git', [...settings.flatMap((each) => ['-c', each]), ...args], { cwd: root });
  git('init', '-q', '-b', 'main');
  git('commit', '-q', '--allow-empty', '-m', 'Start');
  for (const name of WORKTREES) git('worktree', 'add', '-q', '-b', name, `${root}-${name}`);
}

/** Writes those of git's files that the store reads, with the slashes that git writes on every system. */
function withoutGit(root) {
  const write = (path, line) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${line.replaceAll('\\', '/')}\n`);
  };
  write(`${root}/.git/HEAD`, 'ref: refs/heads/main');
  for (const name of WORKTREES) {
    const [entry, dotGit] = [`${root}/.git/worktrees/${name}`, `${root}-${name}/.git`];
    write(`${entry}/HEAD`, `ref: refs/heads/${name}`);
    write(`${entry}/commondir`, '../..');
    write(`${entry}/gitdir`, dotGit);
    write(dotGit, `gitdir: ${entry}`);
  }
}

export class Run {
  folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'decision-panel-stress-')));
  children = [];
  faults = [];

  constructor(hasGit) {
    this.makeRepository = hasGit ? withGit : withoutGit;
  }

  static async with(hasGit, work) {
    const run = new Run(hasGit);
    try {
      await build({
        entryPoints: [join(ROOT, 'test/stress/worker.ts')],
        outfile: join(run.folder, 'worker.cjs'),
        bundle: true,
        platform: 'node',
        mainFields: ['module', 'main'],
      });
      return { ...(await work(run)), faults: run.faults };
    } finally {
      for (const child of run.children) child.kill('SIGKILL');
      rmSync(run.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  async start(args = []) {
    const child = fork(join(this.folder, 'worker.cjs'), args, {
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
      execArgv: [],
    });
    this.children.push(child);
    const closed = once(child, 'close');
    const reply = () =>
      Promise.race([once(child, 'message'), closed.then(() => Promise.reject(new Error('A worker died.')))]);
    await reply();
    return { child, closed, order: async (order) => (child.send(order), (await reply())[0]) };
  }

  /** The checkouts of a round's repository, the main one first. */
  checkoutsFor(round) {
    const root = join(this.folder, `project-${Math.floor(round / ROUNDS_A_PROJECT)}`);
    if (!existsSync(root)) this.makeRepository(root);
    return [root, ...WORKTREES.map((name) => `${root}-${name}`)];
  }

  expect(holds, kind, detail) {
    if (!holds) this.faults.push(`${kind}: ${detail}`);
  }

  /** Checks what must hold of any project at rest, and returns its packets by id. */
  audit(root) {
    const path = (file) => join(root, '.paqad/decisions', file);
    const names = (folder) => (existsSync(path(folder)) ? readdirSync(path(folder)) : []);
    const read = (file) => {
      try {
        return JSON.parse(readFileSync(path(file), 'utf8'));
      } catch (error) {
        this.expect(false, 'corrupt', `${file}: ${error.message}`);
        return {};
      }
    };
    const packets = new Map();
    for (const folder of FOLDERS) {
      for (const name of names(folder)) {
        const [id, packet] = [name.replace('.json', ''), read(`${folder}/${name}`)];
        this.expect(!packets.has(id), 'doubled', `${id} is in two folders`);
        const answer = packet.options?.find(({ option_key }) => option_key === packet.chosen)?.label;
        packets.set(id, { ...packet, folder, answer });
      }
    }
    const fingerprints = existsSync(path('index.json')) ? read('index.json').fingerprints : {};
    for (const [id, { folder, fingerprint, collection, task }] of packets) {
      if (fingerprint)
        this.expect((fingerprints?.[fingerprint] === id) === (folder === 'resolved'), 'corrupt', `index.json on ${id}`);
      if (task) this.expect(read(`tasks/${task}.json`).id === task, 'lost', `the task of ${id}`);
      const members = collection && [...packets.values()].filter((other) => other.collection?.id === collection.id);
      if (members) this.expect(members.length === collection.size, 'lost', `a topic of ${collection.id}`);
    }
    this.expect(names('.local/writes').length === 0, 'stale lock', names('.local/writes').join());
    return packets;
  }

  /** The packets of all checkouts. Each that git could lose has its copy in the shared store, and no copy is without one. */
  auditRepository(checkouts) {
    const found = checkouts.flatMap((root) => [...this.audit(root)]);
    const packets = new Map(found);
    this.expect(packets.size === found.length, 'doubled', 'a packet is in two checkouts');
    const shared = join(checkouts[0], SHARED, '.paqad/decisions');
    const names = (folder) => (existsSync(join(shared, folder)) ? readdirSync(join(shared, folder)) : []);
    const copies = FOLDERS.flatMap((folder) => names(folder).map((name) => `${folder}/${name}`));
    const wanted = [...packets].flatMap(([id, { folder, fingerprint }]) =>
      folder === 'pending' || fingerprint ? [] : `${folder}/${id}.json`,
    );
    // The oldest copies are pruned once there are more than these.
    if (wanted.length < 200)
      for (const file of wanted) this.expect(copies.includes(file), 'lost', `the copy of ${file}`);
    for (const file of copies) {
      this.expect(wanted.includes(file), 'corrupt', `${file} is only in the shared store`);
      const { id, chosen } = JSON.parse(readFileSync(join(shared, file), 'utf8'));
      this.expect(packets.get(id)?.chosen === chosen, 'corrupt', `the copy of ${file} differs`);
    }
    this.expect(names('.local/writes').length === 0, 'stale lock', `shared: ${names('.local/writes').join()}`);
    return packets;
  }
}
