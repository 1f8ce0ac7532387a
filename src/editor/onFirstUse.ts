import type * as vscode from 'vscode';

/** A part of the editor that is made once somebody needs it, because its code is in `later.ts`. */
export class OnFirstUse<Part extends vscode.Disposable> implements vscode.Disposable {
  private part: Promise<Part> | undefined;

  constructor(private readonly make: () => Promise<Part>) {}

  get(): Promise<Part> {
    return (this.part ??= this.make());
  }

  dispose(): void {
    // A failure to make it has reached whoever asked for it.
    this.part?.then(
      (part) => void part.dispose(),
      () => undefined,
    );
  }
}
