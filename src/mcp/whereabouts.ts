// A server stays where its session began, so it asks the client which worktree the session is in now.
import { fileURLToPath } from 'node:url';
import {
  inputRequired,
  inputResponse,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { followedRoot } from '../store/projectRoot';
import type { Store } from '../store/store';
import { unlessItFails } from '../util/fs';

const ASKED = 'asked-for-roots';

/** The store of the checkout that a call comes from, or the reply that asks the client for it and has the call sent again. */
export function storeOrQuestion(store: Store, { mcpReq }: ServerContext): Store | InputRequiredResult {
  const checkouts = store.checkouts();
  if (checkouts.every((each) => each === store)) return store;
  if (mcpReq.requestState() !== ASKED)
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() }, requestState: ASKED });
  const response = inputResponse(mcpReq.inputResponses, 'roots');
  const folder =
    response.kind === 'roots' ? unlessItFails(() => fileURLToPath(response.roots[0]?.uri ?? '')) : undefined;
  const root = folder && followedRoot(store.root, folder);
  return checkouts.find((each) => each.root === root) ?? store;
}
