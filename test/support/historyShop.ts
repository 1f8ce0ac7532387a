// A small shop's repository: two decisions on main, and two more on the branch `checkout`.
import type { Project } from './project';
import { resolvedPacket } from './samples';

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

/** An answered packet whose options are its labels. The first is recommended. */
export function decision(title: string, labels: string[], chosen = 0, fields: object = {}) {
  const options = labels.map((label, at) => ({ option_key: `o${at}`, label }));
  return resolvedPacket({ title, context: title, options, recommendation: 'o0', chosen: `o${chosen}`, ...fields });
}

export function shopHistory(project: Project) {
  const answered = (days: number, via = 'panel') => ({
    created_at: daysAgo(days + 0.01),
    resolved_at: daysAgo(days),
    asked_by: 'Claude Code',
    resolved_by: { via, name: 'Test User' },
  });
  const prices = decision('How are prices held?', ['Whole cents', 'Decimals'], 0, {
    ...answered(45),
    category: 'data',
    rationale: 'No rounding errors.',
  });
  const queue = decision('Which job queue?', ['SQS', 'RabbitMQ'], 0, { ...answered(44, 'agent'), category: 'infra' });
  const storage = decision('Where are carts stored?', [], 0, {
    ...answered(3),
    category: 'data',
    context: 'Carts live in memory today (`src/cart.ts:2`), so **a deploy empties them**.',
    options: [
      { option_key: 'o0', label: 'Postgres', description: 'One store to back up.' },
      { option_key: 'o1', label: 'Redis', description: 'Faster, but one more service to run.' },
    ],
    recommendation_reason: 'Orders are already there.',
    rationale: 'We back it up already, and carts are small.',
    discussion: [{ at: daysAgo(3.005), by: 'Test User', text: 'How many carts are open at peak?' }],
  });
  const guests = decision('Must shoppers sign in?', ['Yes', 'No, allow guests'], 1, {
    ...answered(2),
    category: 'product',
    files: ['src/cart.ts'],
    rationale: 'Half of them leave at the sign-in form.',
  });
  const cart = (store: string) => `// A shopper's cart.\nexport const carts = ${store};\nexport const total = 0;\n`;

  project.initGit().write('src/cart.ts', cart('new Map()'));
  project.writePacket('resolved', prices);
  project.writePacket('resolved', queue);
  project.commit('Start the shop');
  project.git('checkout', '-q', '-b', 'checkout');
  project.write('src/cart.ts', cart("postgres.table('carts')"));
  project.write('db/carts.sql', 'create table carts ();\n');
  project.writePacket('resolved', storage);
  project.commit('Keep carts in Postgres');
  project.writePacket('resolved', guests);
  project.commit('Let guests pay');
  return { prices, queue, storage, guests };
}
