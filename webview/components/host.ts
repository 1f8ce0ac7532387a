// A page's line to the extension, which pushes whole state and hears what the user did.
interface EditorApi<Sent, Saved> {
  postMessage(message: Sent | { type: 'ready' }): void;
  /** What the page saved, which the editor keeps through a reload. */
  getState(): Saved | undefined;
  setState(saved: Saved): void;
}

interface Host<Sent, Received, Saved> extends EditorApi<Sent, Saved> {
  /** Tells the extension that the page is ready, which it answers with the first state. */
  listen(onState: (message: Received) => void): void;
}

declare function acquireVsCodeApi<Sent, Saved>(): EditorApi<Sent, Saved>;

/** The editor allows one call a page. */
export function acquireHost<Sent, Received extends { type: 'state' }, Saved = never>(): Host<Sent, Received, Saved> {
  const editor = acquireVsCodeApi<Sent, Saved>();
  return {
    ...editor,
    listen(onState) {
      window.addEventListener('message', ({ data }: MessageEvent<Received | undefined>) => {
        if (data?.type === 'state') onState(data);
      });
      editor.postMessage({ type: 'ready' });
    },
  };
}
