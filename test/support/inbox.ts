// An inbox on real folders, with no editor. For vitest only.
import { onTestFinished } from 'vitest';
import { Inbox } from '../../src/inbox/inbox';
import { carryOut } from '../../src/inbox/requests';
import { inboxView } from '../../src/inbox/view';
import type { Store } from '../../src/store/store';
import { scratchProject } from './desk';

export function inboxOn(store: Store, draftsFolder = scratchProject().root) {
  const project = { name: 'project', root: store.root, store };
  const inbox = new Inbox({
    projects: () => [project],
    isVisible: () => true,
    personAt: () => ({ store, via: 'panel' }),
    handOverNote: async () => 'clipboard',
    onChange: () => undefined,
    logError: () => undefined,
    draftsFolder,
  });
  onTestFinished(() => inbox.dispose());
  const view = () => inboxView(inbox.state, { showFolder: false });
  /** Sends a request about the topic that shows now, as a page would. */
  const send = (type: string, fields: object = {}) => {
    const { key, topic } = view().list!;
    const request: any = { type, list: key, id: topic?.decisionId, wording: topic?.wording, ...fields };
    return inbox.perform(() => carryOut(inbox, request));
  };
  return { inbox, view, send, draftsFolder };
}
