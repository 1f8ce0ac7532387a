import type { SearchHit, SearchResult } from '../core/api';
import type { Packet } from '../core/packet';
import { grantedBy } from '../core/permission';
import { isRule } from '../core/rule';
import { decidedOf } from '../review/histories';
import { guardedOutcome, isRecord, stands, type DecisionRecord } from '../review/records/record';
import { recordsOf } from '../review/records/records';
import { search } from '../review/search';
import { sparseGap } from '../review/sparseGap';
import { idOfKey } from '../store/closed/keys';
import type { Decided } from '../store/closed/decided';
import { withWarning } from '../store/packets';
import { compact } from '../util/json';
import { integer, record, text } from '../util/schema';
import { checkedFiles } from './inputs';
import { defineOperation } from './operation';

const DEFAULT_LIMIT = 10;
const MAX_LIMIT = 100;
const ELSEWHERE = 'One with branch is on that branch, so your code may not reflect it yet.';
const RULE = 'One with standing is a rule that goes on applying.';
const RETIRED = 'One with retired was a rule, and no longer applies.';
const RECORD = `One with source "adr" is the team's own decision record: read its path for the whole of it.`;
const UNDECIDED = 'A record that is proposed, rejected, deprecated or superseded is no decision: do not follow it.';

function hitOf(decided: Decided, packet: Packet): SearchHit {
  const [replacement] = decided.replacementsOf(packet.id);
  return compact({
    id: idOfKey(packet.id),
    title: packet.title,
    answer: packet.answer?.label ?? '',
    granted: grantedBy(packet),
    rationale: packet.answer?.rationale ?? '',
    resolved_at: packet.closedAt ?? null,
    superseded_by: replacement && idOfKey(replacement.id),
    branch: decided.branchOf(packet),
    standing: (isRule(packet) && !decided.isReplaced(packet)) || undefined,
    retired: packet.retired || undefined,
  });
}

function hitOfRecord(record: DecisionRecord): SearchHit {
  const { source, path, title, rationale, date, status, supersededBy } = record;
  return compact({
    id: path,
    title,
    answer: guardedOutcome(record),
    rationale,
    resolved_at: date ?? null,
    superseded_by: supersededBy?.path ?? supersededBy?.title,
    source,
    path,
    status,
  });
}

function adviceOnMore(more: number, limit: number): string {
  const way = limit < MAX_LIMIT ? 'raise limit, or narrow the search' : 'narrow the search';
  return more === 1 ? `There is 1 more: ${way}.` : `There are ${more} more: ${way}.`;
}

export const searchDecisions = defineOperation({
  name: 'search_decisions',
  title: 'Search Decisions',
  description:
    "Search this project's answered decisions. Call it before you ask the user a question, which may already be settled, " +
    'and to learn why code is as it is. It tolerates typos. With no query it lists the newest.',
  tool: true,
  readOnly: true,
  schema: record({
    query: text("A few words about the subject, or a decision's id."),
    file: text('Only decisions that name this project-relative file or folder.'),
    limit: integer(`Default ${DEFAULT_LIMIT}; ${MAX_LIMIT} at most.`, {
      minimum: 1,
    }),
  }),
  async run({ query, file, limit = DEFAULT_LIMIT }, { store }): Promise<SearchResult> {
    const [path] = checkedFiles(store.root, file === undefined ? [] : [file], 'file');
    const decided = decidedOf(store);
    // A workspace that is not trusted may neither be repaired nor have git run in it.
    const useGit = store.layout().mayRepair();
    const { matches, total } = await search(decided, {
      text: query,
      file: path,
      useGit,
      limit: Math.min(limit, MAX_LIMIT),
    });
    const gap = await sparseGap(store.root, useGit);
    const advice =
      matches.length === 0
        ? query === undefined && path === undefined && !gap
          ? 'Nothing has been decided here yet.'
          : 'No earlier decision matches. Try other words, or ask the user.'
        : 'Follow an earlier answer where it settles the same question, and otherwise ask; it is no permission for a new action. One with superseded_by no longer stands: search for that id, which finds nothing if the question no longer applies.';
    const entries = matches.map(({ entry }) => entry);
    const results = entries.map((entry) => (isRecord(entry) ? hitOfRecord(entry) : hitOf(decided, entry)));
    const [problem] = recordsOf(store).problems;
    const sentences = [
      advice,
      results.some(({ branch }) => branch) && ELSEWHERE,
      results.some(({ standing }) => standing) && RULE,
      results.some(({ retired }) => retired) && RETIRED,
      entries.some(isRecord) && RECORD,
      entries.some((entry) => isRecord(entry) && !stands(entry)) && UNDECIDED,
      total > results.length && adviceOnMore(total - results.length, limit),
      gap && `These results may be incomplete, so tell the user: ${gap}`,
      problem && `Tell the user that ${problem}`,
    ];
    return { results, total, next: withWarning(sentences.filter(Boolean).join(' '), decided.history.problems) };
  },
});
