// A client drops the result of a call that it has cancelled, even if the two crossed on the wire.
import type { JSONRPCMessage } from '@modelcontextprotocol/server';

/** Some clients also cancel calls whose results they read long ago. Taking those back would let an old yes answer again. */
const CROSSING_MS = 2000;

export class LateCancels {
  private readonly takeBacks: Map<unknown, () => Promise<void>> = new Map();

  /** Runs a call, and keeps its way of taking the result back until a cancel can no longer have crossed it. */
  async around<T>(
    requestId: unknown,
    call: (offer: (takeBack: () => Promise<void>) => void) => Promise<T>,
  ): Promise<T> {
    try {
      return await call((takeBack) => this.takeBacks.set(requestId, takeBack));
    } finally {
      setTimeout(() => this.takeBacks.delete(requestId), CROSSING_MS).unref();
    }
  }

  notice(message: JSONRPCMessage): void {
    if ('method' in message && message.method === 'notifications/cancelled')
      void this.takeBacks.get(message.params?.requestId)?.();
  }
}
