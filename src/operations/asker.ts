// Who asks: a name and a session. A session is kept in local state only, never in a packet.
import { digestOfJson } from '../util/digest';
import { compact } from '../util/json';
import { ownedName, ownerIsGone } from '../util/processes';
import type { Caller } from './operation';

const SERVER = 'server:';

export interface Asker {
  name?: string;
  session?: string;
}

/** A session that ends with this process. */
export function serverSession(): string {
  return SERVER + ownedName();
}

/** A session that its caller names. Nobody can tell when it ends, so no other inherits its questions. */
export function namedSession(id: string | undefined, door: 'caller' | 'hook' = 'caller'): string | undefined {
  return id === undefined ? undefined : `${door}:${digestOfJson([id])}`;
}

export function askerOfCall({ askedBy, session }: Caller): Asker {
  return compact({ name: askedBy, session });
}

export function endsWithProcess({ session }: Asker): boolean {
  return session?.startsWith(SERVER) === true;
}

function isVacant({ session }: Asker): boolean {
  return session === undefined || (session.startsWith(SERVER) && ownerIsGone(session.slice(SERVER.length)));
}

export function isSameAsker(earlier: Asker, later: Asker): boolean {
  if (earlier.session !== undefined && earlier.session === later.session) return true;
  const namesDiffer = earlier.name !== undefined && later.name !== undefined && earlier.name !== later.name;
  return !namesDiffer && isVacant(earlier);
}
