// Each packet and list has one home among the checkouts, where it is shown, answered and waited for. Git can put a copy
// of a committed one in all of them.
import { asListId, asPacketId } from '../core/ids';
import { oldestFirst, type Packet } from '../core/packet';
import { unlessItFails } from '../util/fs';
import { submodulesIn } from '../util/gitLayout';
import { contains } from '../util/paths';
import { checkoutOrHeir, checkoutsOf, inOthers } from './checkouts';
import type { Files } from './files';
import { findKept, isUniqueId } from './kept/copies';
import { findList, hasRecord, listIdOf } from './lists';
import { findClosedElsewhere, findFile, scanOpen, type Scan } from './packets';
import { Store } from './store';

function firstThat(candidates: Files[], test: (files: Files) => unknown): Files | undefined {
  return candidates.find((files) => unlessItFails(() => test(files)));
}

/** Where it was asked, if this machine knows. Else the first checkout that has its file, which is the viewer's if it can be. */
export function homeOf(files: Files, packet: Packet): Files {
  const list = listIdOf(packet);
  if (!files.place || !isUniqueId(packet.id)) return files;
  const kept = findKept(files, packet.id);
  if (kept) return checkoutOrHeir(files, kept.checkout) ?? files;
  if (hasRecord(files, list)) return files;
  const holders = checkoutsOf(files).filter((each) => unlessItFails(() => findFile(each, packet.id)));
  return firstThat(holders, (each) => hasRecord(each, list)) ?? holders[0] ?? files;
}

/** The open packets that have their home in this checkout. */
export function scanOpenAtHome(files: Files): Scan {
  const { packets, problems } = scanOpen(files);
  const isAtHome = (packet: Packet): boolean =>
    homeOf(files, packet) === files && !(packet.folder === 'parked' && findClosedElsewhere(files, packet.id));
  return { packets: packets.filter(isAtHome), problems };
}

export interface Located {
  packet: Packet;
  home: Files;
}

/** The same for all copies of a packet. A number may mean another in another checkout, but not with the same words and time. */
export function questionKey({ id, title, createdAt }: Packet): string {
  return JSON.stringify([id, title, createdAt]);
}

/** The open packets of all checkouts, each once, oldest first. */
export function openInRepository(files: Files): Located[] {
  const openIn = (home: Files): Located[] => scanOpenAtHome(home).packets.map((packet) => ({ packet, home }));
  const all = [...inOthers(files, openIn).reverse(), ...openIn(files)];
  return [...new Map(all.map((each) => [questionKey(each.packet), each])).values()].sort((a, b) =>
    oldestFirst(a.packet, b.packet),
  );
}

/** By a store, those of the submodules below it. Calls that share a store keep their order. */
const submoduleStores = new WeakMap<Store, Map<string, Store>>();

function submodulesOf(store: Store): Store[] {
  const known = submoduleStores.get(store);
  const top = store.checkout?.top;
  const roots = top === undefined ? [] : submodulesIn(top).filter((root) => contains(store.root, root));
  const stores = new Map(roots.map((root) => [root, known?.get(root) ?? new Store(root, store.options)]));
  submoduleStores.set(store, stores);
  return [...stores.values()];
}

/** All that an editor or a terminal on this checkout shows: every checkout, and the submodules below them. */
export function storesInReach(store: Store): Store[] {
  const checkouts = store.checkouts();
  const all = [...checkouts, ...checkouts.flatMap(submodulesOf).flatMap((submodule) => submodule.checkouts())];
  return all.filter(({ root }, index) => all.findIndex((other) => other.root === root) === index);
}

function homeOfId(files: Files, id: string): Files | undefined {
  const candidates = [files, ...inOthers(files, (other) => other)];
  if (asListId(id))
    return (
      firstThat(candidates, (each) => hasRecord(each, id)) ??
      firstThat(candidates, (each) => scanOpen(each).packets.some((packet) => listIdOf(packet) === id)) ??
      firstThat(candidates, (each) => findList(each, id))
    );
  const holder = firstThat(candidates, (each) => findFile(each, id));
  const packet = findKept(files, id)?.packet ?? (holder && findFile(holder, id)?.value);
  return packet ? homeOf(holder ?? files, packet) : holder;
}

/** The store in which a list's or a packet's id is at home. Undefined if it is nowhere in reach. */
export function findHome(store: Store, named: string): Store | undefined {
  const id = asListId(named) ?? asPacketId(named);
  if (!id) return undefined;
  const homeFrom = (viewer: Store): Store | undefined => {
    const root = unlessItFails(() => homeOfId(viewer.peek(), id))?.layout.root;
    return root === viewer.root ? viewer : viewer.checkouts().find((each) => each.root === root);
  };
  return homeFrom(store) ?? store.checkouts().flatMap(submodulesOf).map(homeFrom).find(Boolean);
}
