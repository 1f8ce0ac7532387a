// A seeded history whose packets are the size of real ones, about 1.4 KB, with word frequencies as in prose.
import { encodeTime } from 'ulid';
import { Project } from '../support/project';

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
export function fillHistory(project: Project, count: number, more: (index: number) => object = () => ({})) {
  const { packet } = writer();
  const now = Date.now();
  for (let index = 0; index < count; index++)
    project.writePacket('resolved', { ...packet(now - Math.round(((index + 1) / count) * 730 * DAY)), ...more(index) });
  return project;
}

export const fileOf = (index: number) => `src/area${index % 40}/part${index % 2000}.ts`;

/** Each names a file, one in twenty its folder, one in fifty a glob, and one in a hundred is a rule. */
function scopeOf(index: number) {
  const folder = `src/area${index % 40}`;
  const more = index % 50 === 3 ? [`${folder}/**/*.test${index}.ts`] : index % 21 === 0 ? [folder] : [];
  return { files: [fileOf(index), ...more], standing: index % 101 === 0 };
}

/** 10,000 decisions about 2,000 committed files, with a folder that was renamed since. */
export function projectWithCode() {
  const project = fillHistory(new Project().initGit(), 10_000, scopeOf);
  for (let index = 0; index < 2000; index++) project.write(fileOf(index), `export const part = ${index};\n`);
  for (let index = 0; index < 41; index++) project.write(`lib/quiet/file${index}.ts`, '');
  project.commit('Start');
  project.git('mv', 'src/area7', 'src/moved7');
  project.commit('Move a folder');
  return project;
}
