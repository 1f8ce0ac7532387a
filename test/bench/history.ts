// A seeded history whose packets are the size of real ones, about 1.4 KB, with word frequencies as in prose.
import { encodeTime } from 'ulid';
import type { Project } from '../support/project';

const DAY = 24 * 60 * 60 * 1000;
const SYLLABLES =
  'ca che to ken ser ver que ue log in dex mi gra tion pay ment ro ute bu ild sto re ap ply con fig lin ter pro xy'.split(
    ' ',
  );

export function writer(seed = 1) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const wordAt = (rank: number) =>
    [...(rank + 31).toString(30)].map((digit) => SYLLABLES[parseInt(digit, 30)]).join('');
  const words = (count: number) =>
    Array.from({ length: count }, () => wordAt(Math.floor(20_000 ** random()))).join(' ');
  const packet = (time: number) => {
    const at = new Date(time).toISOString();
    return {
      id: `D-${encodeTime(time)}${String(Math.floor(random() * 1e9)).padStart(16, '0')}`,
      category: ['architecture', 'scope', 'product', 'tooling'][Math.floor(random() * 4)],
      title: `${words(9)}?`,
      context: words(70),
      options: ['a', 'b', 'c'].map((option_key) => ({ option_key, label: words(10) })),
      recommendation: 'a',
      created_at: at,
      status: 'resolved',
      chosen: random() < 0.7 ? 'a' : 'b',
      rationale: words(20),
      resolved_at: at,
      resolved_by: { via: 'panel', name: 'Test User' },
    };
  };
  return { words, packet };
}

/** Spreads the decisions over the past two years. */
export function fillHistory(project: Project, count: number) {
  const { packet } = writer();
  const now = Date.now();
  for (let index = 0; index < count; index++)
    project.writePacket('resolved', packet(now - Math.round(((index + 1) / count) * 730 * DAY)));
  return project;
}
