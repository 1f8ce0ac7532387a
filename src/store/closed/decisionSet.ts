import { lastClosedFirst, type Packet } from '../../core/packet';
import { replacementsOf, successorsOf, type Links } from '../../core/supersession';

/** What a reader needs of a set of decisions. */
export type Decisions = Pick<DecisionSet, 'decisions' | 'get' | 'links' | 'replacementsOf' | 'isReplaced'>;

/** Closed decisions by id, by time and by what they replace. */
export class DecisionSet {
  private readonly byId: Map<string, Packet> = new Map();
  /** Packets that lose to another file with the same id. */
  private readonly shadowed: Set<Packet> = new Set();
  private readonly changes: Map<string, Packet[]> = new Map();
  readonly links: Links = { find: (id) => this.get(id), changesOf: (id) => this.changes.get(id) ?? [] };
  private sorted: Packet[] = [];
  private unsorted: Packet[] = [];

  /** Newest first. */
  get decisions(): readonly Packet[] {
    return this.sorted;
  }

  /** The packets whose id another file has too, which counts in their place. */
  get twins(): Packet[] {
    return [...this.shadowed];
  }

  get(id: string): Packet | undefined {
    return this.byId.get(id);
  }

  /** The answers that replace a decision, newest first. A merge of two branches can leave several. */
  replacementsOf(id: string): readonly Packet[] {
    const packet = this.get(id);
    return packet ? replacementsOf(this.links, packet) : successorsOf(this.links, id);
  }

  isReplaced({ id, supersedes }: Packet): boolean {
    // A search asks this of every match, and most were never changed.
    return (supersedes !== undefined || this.changes.has(id)) && this.replacementsOf(id).length > 0;
  }

  protected admit(packet: Packet): void {
    const { id, file, supersedes } = packet;
    const rival = this.byId.get(id);
    // "resolved/…" sorts before "withdrawn/…", as it ranks.
    if (rival && rival.file < file) return void this.shadowed.add(packet);
    if (rival) {
      this.unlist(rival);
      this.shadowed.add(rival);
    }
    this.byId.set(id, packet);
    this.unsorted.push(packet);
    if (supersedes) this.changes.set(supersedes, [...this.links.changesOf(supersedes), packet]);
  }

  protected drop(packet: Packet): void {
    if (this.shadowed.delete(packet)) return;
    this.unlist(packet);
    for (const heir of [...this.shadowed]) if (heir.id === packet.id && this.shadowed.delete(heir)) this.admit(heir);
  }

  /** Brings `decisions` up to date. The list is nearly in order already, which makes this cheap. */
  protected sort(): void {
    const onlyGrew = this.sorted.length + this.unsorted.length === this.byId.size;
    if (onlyGrew && this.unsorted.length === 0) return;
    const all = this.unsorted.concat(this.sorted);
    const listed = onlyGrew ? all : [...new Set(all)].filter((packet) => this.get(packet.id) === packet);
    this.sorted = listed.sort(lastClosedFirst);
    this.unsorted = [];
  }

  private unlist(packet: Packet): void {
    this.byId.delete(packet.id);
    if (!packet.supersedes) return;
    const others = this.links.changesOf(packet.supersedes).filter((other) => other !== packet);
    if (others.length > 0) this.changes.set(packet.supersedes, others);
    else this.changes.delete(packet.supersedes);
  }
}
