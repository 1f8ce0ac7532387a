// The README and the CHANGELOG for the extension's page in VS Code, which follows no relative link and loads no file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './project.mjs';

const FOR_A_CLONE = /^<!-- in a clone -->\n[^]*?^<!-- end -->\n+/gm;
const PICTURE = /!\[([^\]]*)\]\(([^):]+)\.\w+\)/g;
const RELATIVE_LINK = /\[([^\]]*)\]\([^):#][^):]*\)/g;

/**
 * A recording would take a quarter of the package, so each picture has a small still beside it. VS Code from 1.103
 * loads pictures only from the web, and with an empty `alt` it draws no broken one in their place.
 */
function embedded(_picture, description, path) {
  const still = readFileSync(join(ROOT, `${path}.webp`), 'base64');
  return `<img alt="" title="${description}" src="data:image/webp;base64,${still}">`;
}

/** With an address for the repository, vsce points the links and pictures there. Without one, a page holds its own. */
export function packagedPage(name, hasAddress) {
  const text = readFileSync(join(ROOT, name), 'utf8').replaceAll('\r\n', '\n').replace(FOR_A_CLONE, '');
  if (hasAddress) return text;
  return text
    .replace(/^## Docs\n[^]*?\n\n(?!\|)/m, '## Docs\n\nThe manual is the `docs` folder of the source.\n\n')
    .replace(PICTURE, embedded)
    .replace(RELATIVE_LINK, '$1');
}
