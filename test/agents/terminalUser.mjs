// An MCP server that stands in for the person at Claude Code's dialog: it picks the last option of each question.
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(() => {
  const server = new Server({ name: 'user', version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'answer', inputSchema: { type: 'object' } }] }));
  server.setRequestHandler(
    'tools/call',
    ({
      params: {
        arguments: { input },
      },
    }) => {
      const answers = Object.fromEntries(
        input.questions.map(({ question, options }) => [question, options.at(-1).label]),
      );
      const text = JSON.stringify({ behavior: 'allow', updatedInput: { ...input, answers } });
      return { content: [{ type: 'text', text }] };
    },
  );
  return server;
});
