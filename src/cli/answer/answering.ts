// `decision-panel answer`: joins the inbox, the page and the terminal, and gives the terminal back on every way out.
import { setTimeout as sleep } from 'node:timers/promises';
import { onExit } from 'signal-exit';
import type { Key } from '../../inbox/keys';
import { plural } from '../../util/text';
import { print, warn } from '../terminal';
import { Display } from './display';
import { frameOf } from './frame';
import { Keyboard } from './keyboard';
import { Page } from './page';
import { Session } from './session';

/** Time to read what was typed before the start, so that it is not taken for an answer. */
const DRAIN_MS = 50;

class Answering {
  private readonly display: Display = new Display();
  private readonly session: Session;
  private readonly page: Page;
  private readonly keyboard: Keyboard;
  private drawing: NodeJS.Immediate | undefined;

  constructor(
    root: string,
    private readonly quit: () => void,
  ) {
    this.session = new Session(root, {
      show: (view, handled) => this.page.receive(view, handled),
      ring: () => this.display.ring(),
      copy: (text) => this.display.copy(text),
    });
    this.page = new Page(this.session, () => this.drawSoon());
    this.keyboard = new Keyboard({
      press: (key) => this.press(key),
      explain: (reason) => this.page.screen.explain(reason),
    });
  }

  async start(): Promise<void> {
    this.display.open();
    this.keyboard.listen(process.stdin);
    process.stdout.on('resize', () => this.redraw());
    process.on('SIGTSTP', this.onStop);
    await Promise.all([this.session.presence.start(), sleep(DRAIN_MS)]);
    await this.session.start();
  }

  /** All that must happen even if the process is being killed. */
  letGo(): void {
    this.display.close();
    this.session.inbox.dispose();
  }

  async finish(): Promise<void> {
    process.off('SIGTSTP', this.onStop);
    this.keyboard.stop(process.stdin);
    this.display.close();
    await this.session.stop();
    for (const failure of this.session.failures) warn(failure);
    const { openCount } = this.session;
    print(openCount === 0 ? 'Nothing is waiting.' : `${plural(openCount, 'question')} still open. Drafts are kept.`);
  }

  private press(key: Key): void {
    if (key.name === 'Ctrl+c') this.quit();
    else if (key.name === 'Ctrl+z') this.onStop();
    else if (key.name === 'Ctrl+l') this.redraw();
    else if (this.display.isUsable) this.page.press(key);
  }

  private readonly onStop: () => void = () => void (process.platform !== 'win32' && this.suspend());

  private async suspend(): Promise<void> {
    if (!this.display.isOpen) return;
    this.display.close();
    await this.session.presence.stop();
    process.off('SIGTSTP', this.onStop);
    // The whole job stops here, until the shell brings it back.
    process.kill(0, 'SIGTSTP');
    process.on('SIGTSTP', this.onStop);
    this.display.open();
    this.page.screen.noteUnseen();
    this.redraw();
    await this.session.presence.start();
    await this.session.inbox.refresh();
  }

  private redraw(): void {
    this.display.forget();
    this.drawSoon();
  }

  private drawSoon(): void {
    this.drawing ??= setImmediate(() => {
      this.drawing = undefined;
      this.display.draw((size) => frameOf(this.page, size));
    });
  }
}

export async function runAnswer(root: string): Promise<void> {
  let quit = (): void => undefined;
  const ended = new Promise<void>((resolve) => (quit = resolve));
  const answering = new Answering(root, quit);
  onExit(() => answering.letGo());
  // A connection that drops takes the terminal with it.
  process.stdin.on('end', quit).on('error', quit);
  process.stdout.removeAllListeners('error').on('error', quit);
  try {
    await answering.start();
    await ended;
  } finally {
    await answering.finish();
  }
}
