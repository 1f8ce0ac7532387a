// A server stays where it was started, so it asks the client where the session is.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import {
  inputRequired,
  inputResponse,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { findProjectRoot, followedRoot } from '../store/projectRoot';
import { Store } from '../store/store';
import { CodedError } from '../util/errors';
import { unlessItFails } from '../util/fs';

const ASKED = 'asked-for-roots';

/** The client's first root, or the reply that asks the client for it and has the call sent again. */
function firstRoot({ mcpReq }: ServerContext): string | undefined | InputRequiredResult {
  if (mcpReq.requestState() !== ASKED)
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() }, requestState: ASKED });
  const response = inputResponse(mcpReq.inputResponses, 'roots');
  const uri = response.kind === 'roots' ? (response.roots[0]?.uri ?? '') : '';
  return unlessItFails(() => fileURLToPath(uri));
}

/** The store of the checkout that a call comes from. */
export function storeOfSession(store: Store, context: ServerContext): Store | InputRequiredResult {
  const checkouts = store.checkouts();
  if (checkouts.every((each) => each === store)) return store;
  const folder = firstRoot(context);
  if (typeof folder === 'object') return folder;
  const root = folder && followedRoot(store.root, folder);
  return checkouts.find((each) => each.root === root) ?? store;
}

const found = new Map<string, Store>();

/** For a server that was started outside any project. It writes nothing there, where no window would look. */
export function storeOfClient(context: ServerContext, hasRoots: boolean): Store | InputRequiredResult | CodedError {
  const folder = hasRoots ? firstRoot(context) : undefined;
  if (typeof folder === 'object') return folder;
  if (!folder || !existsSync(folder))
    return new CodedError(
      'storage',
      'The server was not told which project is open, so nothing was saved. Ask in chat. The user can name the folder in DECISION_PANEL_FOLDER, in the entry of this server.',
    );
  const root = findProjectRoot(folder);
  const store = found.get(root) ?? new Store(root);
  found.set(root, store);
  return store;
}
