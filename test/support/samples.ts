import { ulid } from 'ulid';

export const CHECKOUT = {
  title: 'Checkout redesign',
  decisions: [
    {
      id: 'scope',
      label: 'Scope',
      problem: 'Which pages does the first release cover?',
      suggestions: [
        { value: 'cart', label: 'Cart only', description: 'Ships this week.' },
        { value: 'all', label: 'Cart and payment', description: 'One redesign, two weeks later.' },
      ],
      recommendation: 'cart',
    },
    {
      id: 'storage',
      label: 'Storage',
      problem: 'Where should carts be stored?',
      context: 'Carts live in memory today (`src/cart.ts:3`), so **a deploy empties them**.',
      suggestions: [
        { value: 'postgres', label: 'Postgres', description: 'One store to back up.' },
        { value: 'redis', label: 'Redis', description: 'Faster, but one more service to run.' },
      ],
      recommendation: 'postgres',
      recommendationReason: 'Orders are already there.',
      files: ['src/cart.ts'],
    },
    {
      id: 'auth',
      label: 'Auth',
      problem: 'Must shoppers sign in before paying?',
      suggestions: [
        { value: 'guest', label: 'Allow guests' },
        { value: 'required', label: 'Require an account' },
      ],
      recommendation: 'guest',
    },
    {
      id: 'docs',
      label: 'Docs',
      problem: 'Where is the new flow documented?',
      suggestions: [
        { value: 'readme', label: 'In the README' },
        { value: 'site', label: 'On the docs site' },
      ],
      recommendation: 'readme',
    },
  ],
};

/** An open packet as another tool would write it. */
export function openPacket(fields: object = {}): any {
  return {
    id: `D-${ulid()}`,
    category: 'general',
    title: 'Which queue do we use?',
    context: 'Jobs must survive a restart.',
    options: [
      { option_key: 'sqs', label: 'SQS' },
      { option_key: 'rabbit', label: 'RabbitMQ' },
    ],
    recommendation: 'sqs',
    created_at: '2026-01-05T09:00:00.000Z',
    status: 'pending',
    ...fields,
  };
}

export function resolvedPacket(fields: object = {}): any {
  return openPacket({
    status: 'resolved',
    chosen: 'sqs',
    rationale: '',
    resolved_at: '2026-01-05T09:30:00.000Z',
    ...fields,
  });
}

/** An open packet in paqad-ai's rich form. */
export function richPacket(fields: object = {}): any {
  const option = (option_key: string, label: string, evidence = {}) => ({
    option_key,
    label,
    one_line_preview: `The invoice page will ${label.toLowerCase()}.`,
    trade_off: option_key === 'reuse' ? 'The table gains one more mode.' : 'Two tables to keep in step.',
    evidence,
  });
  return {
    decision_id: `D-${ulid()}`,
    fingerprint: `sha256:${'ab'.repeat(32)}`,
    category: 'component-reuse',
    question: 'Should invoices reuse the order table?',
    context: 'Both pages list rows with totals.',
    options: [
      option('reuse', 'Reuse the table', { file: 'src/table.ts', callers: 3, similarity: 0.91 }),
      option('new', 'Get its own table'),
    ],
    recommendation: 'reuse',
    recommendation_reason: 'The two differ by one column.',
    confidence: 0.7,
    requested_by: 'planner',
    task_session_id: 'run-1',
    created_at: '2026-01-05T09:00:00.000Z',
    status: 'pending',
    ttl_until: '2036-01-05T09:00:00.000Z',
    invalidation_watch: [],
    ...fields,
  };
}

/** Proposes a rule. */
export const DEPENDENCIES = {
  title: 'May we add runtime dependencies?',
  options: [
    { option_key: 'none', label: 'No new runtime dependencies' },
    { option_key: 'small', label: 'Only small ones' },
  ],
  files: ['package.json'],
  standing: true,
};
