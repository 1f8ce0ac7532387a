import type * as vscode from 'vscode';

/** A question whose panel is hidden is never drawn. */
const LONGEST_MS = 3000;
const PAINT_MS = 300;

/** At start-up an open question is drawn before the history is read, because the two compete for the processor. */
export class StartupGate implements vscode.Disposable {
  private resolve: (() => void) | undefined;
  readonly over: Promise<void> = new Promise((resolve) => void (this.resolve = resolve));
  private readonly timers: NodeJS.Timeout[] = [setTimeout(() => this.end(), LONGEST_MS)];

  /** Call it when a page has been sent its question. */
  endAfterPaint(): void {
    if (this.resolve) this.timers.push(setTimeout(() => this.end(), PAINT_MS));
  }

  end(): void {
    this.resolve?.();
    this.dispose();
  }

  dispose(): void {
    this.resolve = undefined;
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
  }
}
