import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { CollectInput } from '../core/api';
import { listStatusOf } from '../core/list';
import type { askList } from '../operations/lists/ask';
import type { waitForList } from '../operations/lists/wait';
import type { Caller } from '../operations/operation';
import { activeLists, findList } from '../store/lists';
import { Store } from '../store/store';
import { unlessItFails } from '../util/fs';
import { keyOf, needsUser, type Project } from './list';

const LIST: CollectInput = {
  title: 'Sample: a to-do app',
  decisions: [
    {
      id: 'storage',
      label: 'Storage',
      problem: 'Where should to-dos be stored?',
      context: 'The recommendation is already selected. Press **Enter** to accept it.',
      suggestions: [
        { value: 'sqlite', label: 'SQLite', description: 'One file, and no server to run.' },
        { value: 'postgres', label: 'Postgres', description: 'Ready for several users, at the cost of a server.' },
      ],
      recommendation: 'sqlite',
      recommendationReason: 'The app has one user.',
    },
    {
      id: 'finished',
      label: 'Finished items',
      problem: 'What happens to a finished to-do?',
      context:
        'Press a **digit** to pick another option, or type your own answer. **Left** and **Right** change topic.',
      suggestions: [
        { value: 'strike', label: 'It stays, struck through' },
        { value: 'archive', label: 'It moves to an archive' },
      ],
      recommendation: 'strike',
    },
    {
      id: 'extras',
      label: 'Extras',
      problem: 'Which extras go into the first version?',
      context: 'Pick several. With a real agent, **Discuss** sends it a note and keeps your answers so far.',
      multiSelect: true,
      suggestions: [
        { value: 'due', label: 'Due dates' },
        { value: 'tags', label: 'Tags' },
        { value: 'sync', label: 'Sync between devices' },
      ],
      recommendation: 'due',
    },
  ],
};

const ASKER = 'Sample agent';
const PREFIX = 'decision-panel-sample-';

/** A real list with a real asker, in a scratch folder, so that trying the panel leaves nothing in the user's project. */
export class Sample {
  project: Project | undefined;
  private stop: (() => void) | undefined;

  constructor(
    private readonly loadAsker: () => Promise<{ askList: typeof askList; waitForList: typeof waitForList }>,
    private readonly onChange: () => void,
    private readonly logError: (message: string, error: unknown) => void,
  ) {}

  /** Returns the list's key. */
  async start(): Promise<string> {
    const { askList } = await this.loadAsker();
    this.end(true);
    const store = new Store(mkdtempSync(join(tmpdir(), PREFIX)));
    const { id } = await askList(LIST, { store, via: 'agent', askedBy: ASKER });
    this.attend(store, id);
    return keyOf(store.root, id);
  }

  /** Takes up the sample that was in this folder before a reload, or clears it away if it was finished. */
  resume(root: string): void {
    if (!basename(root).startsWith(PREFIX)) return;
    const store = new Store(root);
    const open = unlessItFails(() => activeLists(store.peek()))?.find(needsUser);
    if (open) this.attend(store, open.record.id);
    else remove(root);
  }

  dispose(): void {
    const { store } = this.project ?? {};
    this.end(!store || !unlessItFails(() => activeLists(store.peek()))?.some(needsUser));
  }

  private attend(store: Store, id: string): void {
    const abort = new AbortController();
    const asker: Caller = { store, via: 'agent', askedBy: ASKER, signal: abort.signal };
    let waiting: Promise<unknown> | undefined;
    const wait = (): void => {
      const list = findList(store.peek(), id);
      if (waiting || !list || listStatusOf(list) !== 'waiting') return;
      waiting = this.loadAsker()
        .then(({ waitForList }) => waitForList(id, asker))
        .catch((error: unknown) => this.logError('The sample stopped waiting:', error))
        .finally(() => (waiting = undefined));
    };
    const unsubscribe = store.watcher.subscribe(() => {
      wait();
      this.onChange();
    });
    wait();
    this.project = { name: 'Sample', root: store.root, store };
    this.stop = () => {
      abort.abort();
      unsubscribe();
    };
  }

  private end(discard: boolean): void {
    this.stop?.();
    if (discard && this.project) remove(this.project.root);
    this.stop = this.project = undefined;
  }
}

function remove(root: string): void {
  rmSync(root, { recursive: true, force: true, maxRetries: 2 });
}
