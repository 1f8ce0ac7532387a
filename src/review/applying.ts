// Which decisions bear on a file.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { grantedBy } from '../core/permission';
import type { Packet } from '../core/packet';
import { isRule, weightiestFirst } from '../core/rule';
import { asScope, covers, scopesOf } from '../core/scope';
import { olderVersions, type Links } from '../core/supersession';
import type { Decided } from '../store/closed/decided';
import { ALWAYS, baseOf, meantUntil, namesOf, type Move } from '../util/formerNames';
import type { Selection } from './branch';
import { closedOn } from './facts';
import { movesIn } from './renames';

/** From a file or a folder of the project to the test of whether a decision is about it, or about a file in it. */
export type FileMatcher = (path: string) => Selection;

/** Whether a scope covers a file or a folder, or lies in that folder. */
export function overlaps(scope: string, path: string): boolean {
  // A glob that starts elsewhere need not be compiled.
  return scope.startsWith(`${path}/`) || (path.startsWith(baseOf(scope)) && covers(scope, path));
}

/** Renames are followed only with `useGit`. */
export async function fileMatcher(root: string, links: Links, useGit: boolean): Promise<FileMatcher> {
  const moves = useGit ? await movesIn(root) : new Map<string, Move[]>();
  const exists = (path: string): boolean => existsSync(join(root, path));
  return (path) => {
    const names = namesOf(asScope(path) ?? path, (moved) => moves.get(moved) ?? []);
    const deadlines = new Map<string, string[]>();
    const deadlinesOf = (scope: string): string[] =>
      names.filter((name) => overlaps(scope, name.path)).flatMap((name) => meantUntil(scope, name, exists) ?? []);
    return (packet) =>
      (packet.scopes ?? scopesOf(packet)).some((scope) => {
        if (!deadlines.has(scope)) deadlines.set(scope, deadlinesOf(scope));
        return deadlines.get(scope)?.some((until) => until === ALWAYS || namedOn(links, packet) <= until);
      });
  };
}

/** When its files were named. A change keeps the files of the decision that it replaces, whatever they are called by then. */
export function namedOn(links: Links, packet: Packet): string {
  const hasItsFiles = ({ files }: Packet): boolean => files.join() === packet.files.join();
  const first = olderVersions(links.find, packet).findLast(hasItsFiles) ?? packet;
  return first.createdAt ?? closedOn(first) ?? '';
}

/** The rules that stand in any checkout, newest first. */
export function standingRules(decided: Decided): Packet[] {
  return decided.decisions.filter((packet) => isRule(packet) && !decided.isReplaced(packet));
}

/**
 * The answers that nothing has replaced: this checkout's, changes to those, and every checkout's rules. A sign-off, a value
 * and a permission that was not refused were for one asker and one occasion.
 */
export function standingDecisions(decided: Decided): Packet[] {
  const away = new Set(decided.away);
  const isOwn = (packet: Packet): boolean =>
    decided.history.get(packet.id) !== undefined || (away.has(packet.id) && decided.branchOf(packet) === undefined);
  const goesOn = (packet: Packet): boolean =>
    isRule(packet) || (packet.kind ?? 'question') === 'question' || grantedBy(packet) === false;
  return decided.decisions.filter(
    (packet) =>
      packet.answer !== undefined &&
      !packet.retired &&
      goesOn(packet) &&
      !decided.isReplaced(packet) &&
      (isRule(packet) || isOwn(packet) || olderVersions(decided.links.find, packet).some(isOwn)),
  );
}

/** What stands for a file, the weightiest first. A rule for the whole project is among them only if it links the file. */
export function decisionsFor(decided: Decided, isAbout: Selection): Packet[] {
  return standingDecisions(decided).filter(isAbout).sort(weightiestFirst);
}
