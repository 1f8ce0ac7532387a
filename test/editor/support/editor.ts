import { expect, type Page } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type * as VSCode from 'vscode';
import type { Launcher, WindowOptions } from './launchers';
import { panelOf } from './panel';

export const THEMES = {
  dark: ['Default Dark Modern', 'vs-dark'],
  light: ['Default Light Modern', 'vs'],
  'high-contrast': ['Default High Contrast', 'hc-black'],
  'high-contrast-light': ['Default High Contrast Light', 'hc-light'],
} as const;

export type Theme = keyof typeof THEMES;

/** One window of a real VS Code. */
export class Editor {
  page!: Page;
  private host!: { port: number; pid: number; secret: string };
  private closeWindow?: () => Promise<void>;

  private constructor(readonly launcher: Launcher) {}

  static async open(launcher: Launcher, path: string, options: WindowOptions = {}) {
    const editor = new Editor(launcher);
    await editor.connect(async () => {
      ({ page: editor.page, close: editor.closeWindow } = await launcher.open(path, options));
      editor.page.setDefaultTimeout(20_000);
    });
    // A window that VS Code has started without its workspace file's folders would fail any test for no fault of ours.
    const hasFolders = () => editor.evaluate((vscode) => (vscode.workspace.workspaceFolders?.length ?? 0) > 0);
    if (path.endsWith('.code-workspace') && !(await hasFolders())) {
      console.warn(`VS Code opened ${path} without its folders, so the window is reloaded.`);
      await editor.reload();
    }
    return editor;
  }

  private async connect(start: () => Promise<unknown>) {
    const hosts = () => readdirSync(this.launcher.hosts).filter((name) => name.endsWith('.json'));
    const before = hosts();
    await start();
    const added = () => hosts().find((name) => !before.includes(name));
    await expect.poll(added, { timeout: 90_000, intervals: [50], message: 'the extension host starts' }).toBeDefined();
    this.host = JSON.parse(readFileSync(join(this.launcher.hosts, added()!), 'utf8'));
    await this.evaluate(
      async (vscode) => void (await vscode.extensions.getExtension('decision-panel.decision-panel')!.activate()),
    );
  }

  /** Runs a function in a second extension, in the editor's extension host. It can use nothing from the test's scope. */
  evaluate<Result, Argument = undefined>(
    run: (vscode: typeof VSCode, argument: Argument) => Result,
    argument?: Argument,
  ) {
    const result = new Promise<Awaited<Result>>((resolve, reject) => {
      const { port, secret } = this.host;
      request(
        { host: '127.0.0.1', port, method: 'POST', agent: false, headers: { authorization: secret } },
        async (response) => {
          const { value, error } = JSON.parse(await text(response));
          if (error) reject(Object.assign(new Error(error.message), error));
          else resolve(value);
        },
      )
        .on('error', reject)
        .end(JSON.stringify({ source: run.toString(), argument }));
    });
    // A call that still waits when its test ends is no failure.
    result.catch(() => undefined);
    return result;
  }

  command(id: string, ...args: unknown[]): Promise<any> {
    return this.evaluate((vscode, [id, args]) => vscode.commands.executeCommand(id, ...args), [id, args] as const);
  }

  /** Runs a command as a user does, by its title in the Command Palette. */
  async palette(title: string) {
    // A webview that takes the focus late closes the palette. One that stays open misses a command that comes late.
    await expect(async () => {
      await this.command('workbench.action.closeQuickOpen');
      void this.command('workbench.action.quickOpen', `>${title}`);
      await this.picks.filter({ hasText: title }).first().click({ timeout: 6000 });
    }).toPass({ timeout: 30_000 });
  }

  /** The Decide view's page. */
  get panel() {
    return this.page.frameLocator('iframe.webview[src*="purpose=webviewView"]').frameLocator('#active-frame');
  }

  /** The page in this extension's visible editor tab. */
  get tab() {
    return this.page
      .locator('iframe.webview[src*="extensionId=decision-panel"]:not([src*="purpose=webviewView"])')
      .filter({ visible: true })
      .contentFrame()
      .frameLocator('#active-frame');
  }

  get sidebar() {
    return this.page.locator('.part.sidebar');
  }

  showSidebar() {
    return this.command('workbench.view.extension.decisionPanel');
  }

  /** Shows the sidebar, and returns the panel in it. */
  async showPanel() {
    await this.showSidebar();
    return panelOf(this.panel);
  }

  /** The rows of the open picker. */
  get picks() {
    return this.page.locator('.quick-input-list .monaco-list-row');
  }

  toast(text: string) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  clipboard() {
    return this.evaluate((vscode) => vscode.env.clipboard.readText());
  }

  async setSidebarWidth(width: number) {
    const box = (await this.sidebar.boundingBox())!;
    await this.page.mouse.move(box.x + box.width, box.y + 12);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, box.y + 12, { steps: 3 });
    await this.page.mouse.up();
    await this.page.mouse.move(0, 0);
  }

  setSetting(name: string, value: unknown) {
    return this.evaluate((vscode, [name, value]) => vscode.workspace.getConfiguration().update(name, value, true), [
      name,
      value,
    ] as const);
  }

  async setTheme(theme: Theme) {
    const [name, className] = THEMES[theme];
    await this.setSetting('workbench.colorTheme', name);
    await expect(this.page.locator(`.monaco-workbench.${className}`)).toBeVisible();
  }

  async openFile(path: string, line = 1) {
    await this.evaluate(
      async (vscode, [path, line]) =>
        void (await vscode.window.showTextDocument(vscode.Uri.file(path), {
          selection: new vscode.Range(line - 1, 0, line - 1, 0),
        })),
      [path, line] as const,
    );
  }

  /**
   * The user leaves for another program, or comes back and counts as active for two minutes. Playwright keeps every
   * page focused, so this changes what the page reports, and the editor takes it from there.
   */
  async setFocused(focused: boolean) {
    for (const state of focused ? [false, true] : [false]) {
      await this.page.evaluate(
        `document.hasFocus = () => ${state}; document.dispatchEvent(new Event('visibilitychange'))`,
      );
      await expect.poll(() => this.evaluate((vscode) => vscode.window.state.focused)).toBe(state);
    }
  }

  async reload() {
    await this.connect(async () => void this.command('workbench.action.reloadWindow'));
  }

  async close() {
    if (!this.closeWindow) return;
    await this.closeWindow();
    this.closeWindow = undefined;
    try {
      // code-server would keep the extension host for hours, in case the window comes back.
      process.kill(this.host.pid, 'SIGKILL');
    } catch {
      // It has already ended.
    }
  }
}
