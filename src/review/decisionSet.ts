import { lastClosedFirst, type Packet } from '../core/packet';
import { winningRival } from '../core/rivals';

/** Closed decisions by id, by time and by what they replace. */
export abstract class DecisionSet {
  private readonly byId = new Map<string, Packet>();
  /** Packets that lose to another file with the same id. */
  private readonly shadowed = new Set<Packet>();
  private readonly replacements = new Map<string, Packet[]>();
  private sorted: Packet[] = [];
  private unsorted: Packet[] = [];

  /** Newest first. */
  get decisions(): readonly Packet[] {
    return this.sorted;
  }

  get(id: string): Packet | undefined {
    return this.byId.get(id);
  }

  /**
   * The answers that replace a decision directly, newest first. A merge of two branches can leave several,
   * and the newest then replaces the others too.
   */
  replacementsOf(id: string): readonly Packet[] {
    const [direct, packet] = [this.replacements.get(id), this.get(id)];
    if (direct || !packet?.supersedes) return direct ?? [];
    const winner = winningRival(
      packet,
      (older: string): Packet | undefined => this.get(older),
      (older: string): Packet | undefined => this.replacements.get(older)?.[0],
    );
    return winner ? [winner] : [];
  }

  isReplaced({ id, supersedes }: Packet): boolean {
    return supersedes ? this.replacementsOf(id).length > 0 : this.replacements.has(id);
  }

  protected abstract added(packet: Packet): void;
  protected abstract removed(packet: Packet): void;

  /** Also those that `sort` has not placed yet. */
  protected all(): Iterable<Packet> {
    return this.byId.values();
  }

  protected admit(packet: Packet): void {
    const { id, file, answer, supersedes } = packet;
    const rival = this.byId.get(id);
    // "resolved/…" sorts before "withdrawn/…", as it ranks.
    if (rival && rival.file < file) return void this.shadowed.add(packet);
    if (rival) {
      this.unlist(rival);
      this.shadowed.add(rival);
    }
    this.byId.set(id, packet);
    this.unsorted.push(packet);
    if (answer && supersedes && supersedes !== id)
      this.replacements.set(supersedes, [...(this.replacements.get(supersedes) ?? []), packet].sort(lastClosedFirst));
    this.added(packet);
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
    const listed = onlyGrew
      ? all
      : [...new Set(all)].filter((packet: Packet): boolean => this.get(packet.id) === packet);
    this.sorted = listed.sort(lastClosedFirst);
    this.unsorted = [];
  }

  private unlist(packet: Packet): void {
    this.byId.delete(packet.id);
    this.removed(packet);
    if (!packet.supersedes) return;
    const others = (this.replacements.get(packet.supersedes) ?? []).filter(
      (other: Packet): boolean => other !== packet,
    );
    if (others.length > 0) this.replacements.set(packet.supersedes, others);
    else this.replacements.delete(packet.supersedes);
  }
}
