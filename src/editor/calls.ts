// Runs an operation for one of the editor's doors.
import type { CallOptions } from '../core/api';
import { asListId, asPacketId } from '../core/ids';
import { namedSession } from '../operations/asker';
import { findOperation, runOperation } from '../operations/run';
import { findHome } from '../store/homes';
import { findList } from '../store/lists';
import type { Store } from '../store/store';
import type { JsonObject } from '../util/json';
import { textOf } from '../util/lenient';
import { requireTrust } from './commands';
import type { Projects } from './projects';

interface Call extends CallOptions {
  /** The input as JSON. */
  text: string;
  /** Its top level, if it came as an object. */
  fields: JsonObject;
}

/** An id says by itself which folder, worktree or submodule is meant. */
function storeFor(projects: Projects, fields: JsonObject, folder: CallOptions['folder']): Store {
  const named = fields.listId ?? fields.id ?? fields.supersedes;
  const id = asListId(named) ?? asPacketId(named);
  const stores = projects.all.map(({ store }) => store);
  const holder =
    folder === undefined && id && projects.inReach.length > 1
      ? (stores.find((store) => findList(store.peek(), id)) ?? stores.map((store) => findHome(store, id)).find(Boolean))
      : undefined;
  return holder ?? projects.require(folder).store;
}

export function invocationMessage(name: string): string {
  const { title, waits } = findOperation(name);
  return waits ? 'Waiting for your answers in the Decision Panel' : title;
}

export async function runCall(projects: Projects, name: string, call: Call, session?: string): Promise<object> {
  const { text, fields, waitSeconds, folder, token, askedBy } = call;
  const operation = findOperation(name);
  const abort = new AbortController();
  const cancellation = token?.onCancellationRequested(() => abort.abort());
  if (token?.isCancellationRequested) abort.abort();
  try {
    // Naming a task renews its claim, which is a write.
    if (!operation.readOnly || fields.task) requireTrust();
    return await runOperation(operation, text, {
      store: storeFor(projects, fields, folder ?? undefined),
      via: 'agent',
      askedBy: textOf(askedBy),
      session: session ?? namedSession(textOf(call.session)),
      waitSeconds: waitSeconds ?? undefined,
      signal: abort.signal,
    });
  } finally {
    cancellation?.dispose();
  }
}
