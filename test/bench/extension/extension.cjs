const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const PAGE = `<p>Empty</p><script>addEventListener('message', ({ data }) => (document.querySelector('p').textContent = data.decisions[0].problem))</script>`;

exports.activate = (context) => {
  const bench = {
    /** The call that the participant makes next: `{ name, input }`. */
    next: undefined,
    calledAt: undefined,
    openFloor() {
      bench.floor = vscode.window.createWebviewPanel('floor', 'Floor', vscode.ViewColumn.One, { enableScripts: true });
      bench.floor.webview.html = PAGE;
    },
  };
  context.subscriptions.push(
    vscode.lm.registerTool('bench_floor', {
      async invoke({ input }) {
        await bench.floor.webview.postMessage(input);
        // Like the tools that it stands for, it returns only once the question has been dealt with.
        await new Promise((resolve) => bench.source.token.onCancellationRequested(resolve));
        return new vscode.LanguageModelToolResult([]);
      },
    }),
    vscode.chat.createChatParticipant('test.bench', async ({ toolInvocationToken }) => {
      // Otherwise the time includes the chat drawing the request.
      await sleep(800);
      bench.source = new vscode.CancellationTokenSource();
      bench.calledAt = Date.now();
      await vscode.lm
        .invokeTool(bench.next.name, { input: bench.next.input, toolInvocationToken }, bench.source.token)
        .then(undefined, () => undefined);
    }),
  );
  return bench;
};
