// `decision-panel mcp`: the catalogue over stdio.
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Implementation,
  type JSONRPCMessage,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { serverSession } from '../operations/asker';
import type { Caller } from '../operations/operation';
import { Store } from '../store/store';
import { CodedError } from '../util/errors';
import { isObject, type JsonObject } from '../util/json';
import { fieldsOf } from '../util/lenient';
import { oneLine, quote } from '../util/text';
import { VERSION } from '../util/version';
import { clientOf, hasToolsAlready } from './clients';
import { LateCancels } from './lateCancels';
import { limitMessages } from './messageLimit';
import { callTool, failureResult, INSTRUCTIONS, OFFERED, toolOf } from './tools';
import { storeOfClient, storeOfSession } from './whereabouts';

const PROGRESS_MS = 10_000;
/** Carries arguments that are no object past the SDK's check, to be repaired or refused like any others. */
const AS_SENT = 'decision-panel/as-sent';

export interface ServeOptions {
  root: string;
  /** False where the user has named the project's folder. */
  followsSession: boolean;
  /** True where the host was to name the folder, and did not. */
  isLost?: boolean;
  /** Overrides the wait that suits the client. */
  waitSeconds?: number;
}

/** Tells a client that asked for progress that the call is alive. Returns the function that stops it. */
function reportProgress({ mcpReq }: ServerContext): () => void {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return () => undefined;
  let progress = 0;
  const report = (): void => {
    const params = { progressToken, progress: ++progress, message: 'Waiting for your answer in the Decision Panel' };
    if (!mcpReq.signal.aborted) mcpReq.notify({ method: 'notifications/progress', params }).catch(logError);
  };
  const timers = [setTimeout(report, PROGRESS_MS / 5), setInterval(report, PROGRESS_MS)];
  return () => timers.forEach(clearTimeout);
}

/** What lasts as long as the process. */
interface Serving extends Omit<ServeOptions, 'root'> {
  store: Store;
  session: string;
  lateCancels: LateCancels;
}

function createServer({ store: home, session, lateCancels, waitSeconds, followsSession, isLost }: Serving): Server {
  const server = new Server(
    { name: 'decision-panel', title: 'Decision Panel', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const infoOf = ({ mcpReq }: ServerContext): Implementation | undefined =>
    (fieldsOf(mcpReq.envelope)[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion();
  server.setRequestHandler('tools/list', (_request, context) => ({
    tools: hasToolsAlready(infoOf(context)) ? [] : OFFERED.map(toolOf),
  }));
  server.setRequestHandler('tools/call', ({ params }, context) => {
    const operation = OFFERED.find(({ name }) => name === params.name);
    if (!operation) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${quote(params.name)}.`);
    const client = clientOf(infoOf(context));
    const capabilities =
      fieldsOf(context.mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
    const hasRoots = Boolean(fieldsOf(capabilities).roots);
    const follows = followsSession && client.rootFollowsSession && hasRoots;
    const store = isLost ? storeOfClient(context, hasRoots) : follows ? storeOfSession(home, context) : home;
    if (store instanceof CodedError) return failureResult(store);
    if (!(store instanceof Store)) return store;
    const input = params.arguments && AS_SENT in params.arguments ? params.arguments[AS_SENT] : params.arguments;
    const reportsProgress = context.mcpReq._meta?.progressToken !== undefined;
    const caller: Caller = {
      store,
      via: 'agent',
      askedBy: client.name,
      session,
      waitSeconds: waitSeconds ?? ((reportsProgress && client.waitSecondsWithProgress) || client.waitSeconds),
      signal: context.mcpReq.signal,
      needsEditor: true,
    };
    return lateCancels
      .around(context.mcpReq.id, (offerTakeBack) => callTool(operation, input, { ...caller, offerTakeBack }))
      .finally(reportProgress(context));
  });
  return server;
}

function wrapArguments(message: JSONRPCMessage): JSONRPCMessage {
  if (!('method' in message) || message.method !== 'tools/call') return message;
  const sent = message.params?.arguments;
  if (sent === undefined || isObject(sent)) return message;
  return { ...message, params: { ...message.params, arguments: { [AS_SENT]: sent } } };
}

function logError(error: Error): void {
  process.stderr.write(`decision-panel: ${oneLine(error.message, 500)}\n`);
}

export function serve({ root, ...options }: ServeOptions): void {
  const refuse = ({ id, method }: JsonObject, reason: CodedError): void => {
    if (typeof id !== 'string' && typeof id !== 'number') return logError(reason);
    const reply =
      method === 'tools/call'
        ? { result: { ...failureResult(reason), resultType: 'complete' } }
        : { error: { code: ProtocolErrorCode.InvalidRequest, message: reason.message } };
    transport.send({ jsonrpc: '2.0', id, ...reply }).catch(logError);
  };
  const transport = new StdioServerTransport(process.stdin.pipe(limitMessages(refuse)), process.stdout);
  const serving = { store: new Store(root), session: serverSession(), lateCancels: new LateCancels(), ...options };
  serveStdio(() => createServer(serving), { transport, onerror: logError });
  const deliver = transport.onmessage;
  transport.onmessage = (message) => {
    serving.lateCancels.notice(message);
    deliver?.(wrapArguments(message));
  };
}
