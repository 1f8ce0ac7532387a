import { uncommitted, type Selection } from '../../review/branch';
import { wentAgainstRecommendation } from '../../review/facts';
import type { Project } from '../projects';
import { requireGit, thisBranch } from './gitAccess';

export interface Filter {
  label: string;
  detail: string;
  usesGit?: boolean;
  /** Whether the standing rules, and the team's own records, have their groups. */
  withRules?: boolean;
  withRecords?: boolean;
  /** Absent where those are all that it shows. */
  select?(project: Project): Promise<{ selection: Selection; base?: string }> | { selection: Selection; base?: string };
}

export const FILTERS = {
  all: {
    label: 'All decisions',
    detail: 'Answered and withdrawn',
    withRules: true,
    withRecords: true,
    select: () => ({ selection: () => true }),
  },
  rules: { label: 'Rules', detail: 'The answers that go on applying, from every worktree', withRules: true },
  branch: { label: 'This branch', detail: 'What a pull request would add', usesGit: true, select: thisBranch },
  uncommitted: {
    label: 'Uncommitted',
    detail: 'Not in the last commit',
    usesGit: true,
    async select({ root }: Project): Promise<{ selection: Selection }> {
      requireGit();
      return { selection: await uncommitted(root) };
    },
  },
  against: {
    label: 'Against the recommendation',
    detail: 'The answer is not what the asker advised',
    select: () => ({ selection: wentAgainstRecommendation }),
  },
  relayed: {
    label: 'Relayed by an agent',
    detail: 'An agent or a script recorded the answer',
    select: () => ({ selection: ({ answer }) => answer?.via === 'agent' }),
  },
  records: { label: 'Decision records', detail: "The team's own ADRs", withRecords: true },
} satisfies Record<string, Filter>;

export type FilterName = keyof typeof FILTERS;
