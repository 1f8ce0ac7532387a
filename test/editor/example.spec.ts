import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Project, ROOT } from '../support/project';
import { expect, test as base } from './support/fixtures';

const test = base.extend({
  extraExtensions: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const example = new Project();
      cpSync(join(ROOT, 'docs/example'), example.root, { recursive: true });
      const paths = {
        'decision-panel': [join(ROOT, 'dist/api.d.ts')],
        vscode: [join(ROOT, 'node_modules/@types/vscode')],
      };
      example.write('tsconfig.json', {
        compilerOptions: { strict: true, module: 'node16', target: 'es2022', types: [], paths },
      });
      execFileSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', example.root], {
        stdio: 'inherit',
      });
      await use([example.root]);
      example.remove();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
});

test("the docs' example compiles against the published types, and gets its answers", async ({ openEditor }) => {
  expect(readFileSync(join(ROOT, 'docs/api.md'), 'utf8')).toContain(
    readFileSync(join(ROOT, 'docs/example/extension.ts'), 'utf8'),
  );
  const editor = await openEditor();
  const panel = await editor.showPanel();
  await editor.palette('Plan a Release');
  await expect(panel.presence).toHaveText('Release helper is waiting');
  await panel.answer('Major');
  await panel.shows('What is the release called?');
  await panel.own.fill('Aurora');
  await panel.button('Confirm').click();
  await expect(
    editor.page.locator('.notification-list-item-message', { hasText: 'complete: Major, Aurora' }),
  ).toBeVisible();
});
