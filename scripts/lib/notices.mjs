import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT } from './project.mjs';

/** Gathers the licences of the packages whose code is in the bundles. */
export function writeNotices(inputs, file) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...folders].sort().map((relative) => {
    const folder = resolve(ROOT, relative);
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder)
      .filter((entry) => /^licen[cs]e/i.test(entry))
      .map((entry) => readFileSync(join(folder, entry), 'utf8'));
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  writeFileSync(file, notices.join(`\n\n${'-'.repeat(80)}\n\n`));
}
