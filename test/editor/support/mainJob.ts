import Ajv from 'ajv';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OLDEST } from '../../../scripts/lib/editors.mjs';
import { ROOT, type Project } from '../../support/project';
import { CHECKOUT } from '../../support/samples';
import type { Editor } from './editor';
import { expect, test } from './fixtures';
import { panelOf } from './panel';

const [SCOPE, STORAGE, AUTH, DOCS] = CHECKOUT.decisions.map(({ problem }) => problem);

const DOORS: Record<string, (editor: Editor, project: Project, input: object) => Promise<any>> = {
  'a command': (editor, _project, input) => editor.command('decisionPanel.collectDecisions', input),
  'a language-model tool': (editor, _project, input) =>
    editor.evaluate(async (vscode, input) => {
      const { content } = await vscode.lm.invokeTool('collect_decisions', { input, toolInvocationToken: undefined });
      return JSON.parse((content[0] as any).value);
    }, input),
  'the CLI': (_editor, project, input) => project.call('collect_decisions', input, []),
};

export function mainJobTests() {
  for (const [door, collect] of Object.entries(DOORS)) {
    test(`a list is paused, resumed and completed through ${door}`, async ({ openEditor, project, version }) => {
      project.initGit();
      const editor = await openEditor();
      if (version === OLDEST) expect(await editor.evaluate((vscode) => vscode.version)).toContain(OLDEST);
      const panel = panelOf(editor.panel);
      const first = collect(editor, project, CHECKOUT);
      await editor.page.getByRole('button', { name: /is waiting: 4 open decisions/ }).click();

      await panel.shows(SCOPE);
      await panel.answer('Cart and payment');
      await panel.shows(STORAGE);
      await panel.own.fill('SQLite for now');
      await panel.rationale.fill('One box');
      await panel.button('Confirm').click();
      await panel.shows(AUTH);
      await panel.discuss('What do guests lose?');

      const paused = await first;
      expect(paused).toMatchObject({
        status: 'paused',
        paused: true,
        feedback: { topic: 'auth', text: 'What do guests lose?' },
        answers: [
          { id: 'scope', value: 'all', wasCustom: false, via: 'panel' },
          { id: 'storage', value: 'SQLite for now', wasCustom: true, rationale: 'One box', via: 'panel' },
        ],
        pending: [{ id: 'auth' }, { id: 'docs' }],
      });

      await expect(panel.button('Continue')).toBeVisible();
      const second = collect(editor, project, {
        ...CHECKOUT,
        initialAnswers: [...paused.answers, { id: 'auth', value: 'guest' }],
      });
      await panel.shows(DOCS);
      await panel.answer('On the docs site');
      const complete = await second;
      expect(complete).toMatchObject({ id: paused.id, status: 'complete', pending: [], closed: [] });
      expect(complete.answers.map(({ value, via }: any) => `${value} ${via}`)).toEqual([
        'all panel',
        'SQLite for now panel',
        'guest agent',
        'site panel',
      ]);
      await panel.shows('All 4 decided');

      const isValid = new Ajv({ strict: false, validateFormats: false }).compile(
        JSON.parse(readFileSync(join(ROOT, 'media/schemas/packet.schema.json'), 'utf8')),
      );
      const packets = project.packets('resolved');
      expect(packets.map((packet) => isValid(packet))).toEqual([true, true, true, true]);
      expect(packets.map(({ chosen }) => chosen)).toEqual(['all', 'other', 'guest', 'site']);
      expect(packets[0].resolved_by).toEqual({ via: 'panel', name: 'Test User' });
      expect(project.names('pending')).toEqual([]);
      expect(project.git('status', '--porcelain', '-uall').split('\n')).toHaveLength(4);
    });
  }
}
