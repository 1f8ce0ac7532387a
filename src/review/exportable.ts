// What an export holds: a branch's decisions, the earlier rules that bear on it, and what had to be left out.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { lastClosedFirst, type Packet, type Problem } from '../core/packet';
import { isRule } from '../core/rule';
import { scopesOf } from '../core/scope';
import { olderVersions, type Links } from '../core/supersession';
import type { Decided } from '../store/closed/decided';
import { DecisionSet, type Decisions } from '../store/closed/decisionSet';
import type { History } from '../store/closed/history';
import { MERGE_CONFLICT } from '../util/json';
import { paced } from '../util/paced';
import { fileMatcher } from './applying';
import { branchSince, touchedBy, type Branch, type Selection } from './branch';
import { changesOn, idAt } from './branchChanges';
import { readStored, sparseFiles } from './inGit';

export interface TouchedRule {
  rule: Packet;
  files: string[];
}

export interface Exportable {
  /** To look up what replaces what. */
  all: Decisions;
  /** Oldest first. */
  packets: Packet[];
  /** By id, what the base has in place of one of these. */
  onBase: Map<string, Packet>;
  /** The base's answers that the branch deletes or withdraws. */
  removed: Packet[];
  rules: TouchedRule[];
  leftOut: Problem[];
  /** A shallow clone does not reach back to the fork, so the base's own changes count as touched. */
  isRough: boolean;
}

/** What the repository has decided, with the decisions that were read from git. */
class Widened extends DecisionSet {
  constructor(private readonly decided: Decided) {
    super();
  }

  async take(fromGit: Packet[]): Promise<this> {
    await paced([...fromGit, ...this.decided.decisions], (packet) => void (this.get(packet.id) ?? this.admit(packet)));
    await nextTurn();
    this.sort();
    return this;
  }

  override isReplaced(packet: Packet): boolean {
    return super.isReplaced(packet) || this.decided.isReplaced(packet);
  }
}

/** The answered decisions that an export holds, oldest first. */
export function exported(history: Pick<Decisions, 'decisions'>, selected: Selection = () => true): Packet[] {
  return history.decisions.filter((packet) => !!packet.answer && selected(packet)).reverse();
}

/** The rules that stand of the earlier decisions, each as the user last changed it in any checkout. */
function rulesOf(all: Decisions, earlier: Set<string>, own: Set<string>, removed: Packet[]): Packet[] {
  const gone = new Set(removed.map(({ id }) => id));
  const isEarlier = ({ id }: Packet): boolean => earlier.has(id) || gone.has(id);
  return [...all.decisions.filter(({ id }) => !gone.has(id)), ...removed].filter(
    (packet) =>
      isRule(packet) &&
      !own.has(packet.id) &&
      !all.isReplaced(packet) &&
      scopesOf(packet).length > 0 &&
      (isEarlier(packet) || olderVersions(all.links.find, packet).some(isEarlier)),
  );
}

async function touchedAmong(root: string, links: Links, rules: Packet[], branch: Branch): Promise<TouchedRule[]> {
  if (rules.length === 0) return [];
  const [touched, matcher] = await Promise.all([touchedBy(root, branch), fileMatcher(root, links, true)]);
  const found = rules.map((rule): TouchedRule => ({ rule, files: [] })).reverse();
  await paced(touched, (file) => {
    const isAbout = matcher(file);
    for (const { rule, files } of found) if (isAbout(rule)) files.push(file);
  });
  return found.filter(({ files }) => files.length > 0);
}

/** One for each decision. An answer and a withdrawal that differ much are two files to git, and it may mark both or neither. */
function problemsOf(history: History): Problem[] {
  const twins = history.twins.filter(({ id, folder }) => history.get(id)?.folder !== folder);
  const problems = [...twins.map(({ file }) => ({ file, cause: MERGE_CONFLICT })), ...history.problems];
  const keyOf = (problem: Problem): string => (problem.cause === MERGE_CONFLICT ? idAt(problem) : problem.file);
  return [...new Map(problems.map((problem) => [keyOf(problem), problem])).values()];
}

/** Without `since`, every decision of the checkout. It runs git, and needs it only with `since`. */
export async function exportable(decided: Decided, since?: string): Promise<Exportable> {
  const { history } = decided;
  const { root } = history.store;
  const branch = since === undefined ? undefined : await branchSince(root, since);
  const sparse = await readStored(root, await sparseFiles(root).catch(() => []));
  const changes = branch && (await changesOn(root, branch));
  const problems = [...problemsOf(history), ...sparse.problems];
  const unsettled = new Set(problems.filter(({ cause }) => cause === MERGE_CONFLICT).map(idAt));
  const here = [...history.decisions, ...sparse.packets].filter(({ id }) => !unsettled.has(id));
  // What the base has decided since the fork holds for the branch too, once that is merged.
  const known = new Set(
    [...history.decisions, ...sparse.packets, ...history.problems, ...sparse.problems].map(({ file }) => file),
  );
  const ahead = await readStored(root, branch?.ahead.filter(({ file }) => !known.has(file)) ?? []);
  const fromGit = [...sparse.packets, ...ahead.packets];
  const all = fromGit.length > 0 ? await new Widened(decided).take(fromGit) : decided;

  await nextTurn();
  const packets = exported({ decisions: here }, changes?.adds).sort((a, b) => lastClosedFirst(b, a));
  const own = new Set(packets.map(({ id }) => id));
  const earlier = new Set([...here, ...ahead.packets].map(({ id }) => id).filter((id) => !own.has(id)));
  const onBase = changes?.onBase ?? new Map<string, Packet>();
  const remaining = new Set([...here.filter(({ answer }) => answer).map(({ id }) => id), ...problems.map(idAt)]);
  const inherited = new Set(branch?.atFork.map(({ file }) => file));
  const removed = [...onBase.values()].filter(
    ({ id, file, answer }) => answer && inherited.has(file) && !remaining.has(id),
  );
  return {
    all,
    packets,
    onBase,
    removed,
    rules: branch ? await touchedAmong(root, all.links, rulesOf(all, earlier, own, removed), branch) : [],
    leftOut: [...problems, ...ahead.problems].map(({ file, cause }) => ({
      file,
      // The system's own errors name the whole path, which is nothing to publish.
      cause: cause.replaceAll(root, '.'),
    })),
    isRough: branch?.isRough ?? false,
  };
}
