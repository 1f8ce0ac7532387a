// A small project, and an asker that behaves as an agent does.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ROOT, run, which } from './project.mjs';

const CART = `export interface Cart {
  id: string;
  lines: { sku: string; quantity: number }[];
}

// Lost on every deploy.
const carts = new Map<string, Cart>();

export function loadCart(id: string): Cart {
  return carts.get(id) ?? { id, lines: [] };
}

export function saveCart(cart: Cart): void {
  carts.set(cart.id, cart);
}
`;

export const DEMO_LIST = {
  title: 'Checkout redesign',
  decisions: [
    {
      id: 'storage',
      label: 'Storage',
      problem: 'Where should carts be stored?',
      context: 'Carts live in memory (src/cart.ts:7), so **every deploy empties them**.',
      suggestions: [
        { value: 'postgres', label: 'Postgres', description: 'One store to back up.' },
        { value: 'redis', label: 'Redis', description: 'Faster, but one more service to run.' },
      ],
      recommendation: 'postgres',
      recommendationReason: 'Orders are already there.',
      category: 'architecture',
      files: ['src/cart.ts'],
    },
    {
      id: 'guests',
      label: 'Guests',
      problem: 'Must shoppers sign in before paying?',
      suggestions: [
        { value: 'guest', label: 'Allow guests', description: 'Fewer abandoned carts.' },
        { value: 'account', label: 'Require an account', description: 'Simpler refunds and order history.' },
      ],
      recommendation: 'guest',
      category: 'product',
    },
    {
      id: 'expiry',
      label: 'Expiry',
      problem: 'When does an untouched cart expire?',
      suggestions: [
        { value: 'week', label: 'After 7 days' },
        { value: 'month', label: 'After 30 days' },
      ],
      recommendation: 'month',
      category: 'product',
    },
    {
      id: 'payments',
      label: 'Payments',
      problem: 'Which ways to pay ship first?',
      multiSelect: true,
      suggestions: [
        { value: 'card', label: 'Cards' },
        { value: 'wallet', label: 'Phone wallets' },
        { value: 'invoice', label: 'Invoice' },
      ],
      recommendation: 'card',
      category: 'scope',
    },
  ],
};

export function makeDemoProject(root) {
  mkdirSync(join(root, 'src'), { recursive: true });
  writeFileSync(join(root, 'src', 'cart.ts'), CART);
  if (which('git')) {
    const author = ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', '-c', 'commit.gpgsign=false'];
    for (const args of [
      ['init', '-q', '-b', 'main'],
      ['add', '.'],
      [...author, 'commit', '-q', '-m', 'Keep carts in memory'],
    ])
      run('git', args, { cwd: root });
  }
  return root;
}

async function call(root, name, input) {
  const asker = promisify(execFile)(process.execPath, [
    join(ROOT, 'dist', 'cli.js'),
    '--project-root',
    root,
    'call',
    name,
    '--asked-by',
    'Demo agent',
  ]);
  const stop = () => asker.child.kill();
  process.on('exit', stop);
  asker.child.stdin.end(JSON.stringify(input));
  const { stdout } = await asker.finally(() => process.off('exit', stop));
  return JSON.parse(stdout);
}

function report({ status, answers, closed, feedback }) {
  const lines = [
    ...answers.map(({ id, label, rationale }) => `  ${id}: ${label}${rationale ? ` (${rationale})` : ''}`),
    ...closed.map(({ id, reason }) => `  ${id}: no answer, ${reason}`),
    ...(feedback ? [`  Your note on ${feedback.topic}: ${feedback.text}`] : []),
  ];
  return [
    status === 'paused'
      ? '\nPaused. An agent would talk it over now; press Continue in the panel. So far:'
      : '\nThe answers:',
    ...lines,
  ].join('\n');
}

export async function askDemoList(root) {
  let result = await call(root, 'collect_decisions', DEMO_LIST);
  for (let printed; ; result = await call(root, 'wait_for_decisions', { id: result.id })) {
    if (report(result) !== printed) console.log((printed = report(result)));
    if (result.status === 'complete') return;
    await sleep(500);
  }
}
