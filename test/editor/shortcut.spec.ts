import { parse } from 'jsonc-parser';
import { expect, test } from './support/fixtures';

/** VS Code in a browser takes its keys from the browser's system. The two other keys prove that it has. */
const SYSTEMS = {
  Linux: { agent: 'X11; Linux x86_64', copyLineDown: 'ctrl+shift+alt+down', replace: 'ctrl+h' },
  Windows: { agent: 'Windows NT 10.0; Win64; x64', copyLineDown: 'shift+alt+down', replace: 'ctrl+h' },
  macOS: { agent: 'Macintosh; Intel Mac OS X 10_15_7', copyLineDown: 'shift+alt+down', replace: 'alt+cmd+f' },
};

for (const [system, { agent, copyLineDown, replace }] of Object.entries(SYSTEMS))
  test(`the shortcut takes none of VS Code's own on ${system}`, async ({ openEditor }) => {
    const userAgent = `Mozilla/5.0 (${agent}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36`;
    const editor = await openEditor({ browser: { userAgent } });
    await editor.command('workbench.action.openDefaultKeybindingsFile');
    const text = await editor.evaluate((vscode) => vscode.window.activeTextEditor!.document.getText());
    const bindings: { key: string; command: string }[] = parse(text);
    const keysOf = (id: string) => bindings.filter(({ command }) => command === id).map(({ key }) => key);
    expect(['copyLinesDownAction', 'startFindReplaceAction'].map((id) => keysOf(`editor.action.${id}`))).toEqual([
      [copyLineDown],
      [replace],
    ]);
    const ours = keysOf('decisionPanel.open');
    const sharing = bindings.filter(({ key }) => ours.includes(key.split(' ')[0]));
    expect(sharing.map(({ command }) => command)).toEqual(['decisionPanel.open']);
  });
