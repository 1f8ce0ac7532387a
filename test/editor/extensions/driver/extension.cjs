const { randomUUID } = require('node:crypto');
const { renameSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');
const { text } = require('node:stream/consumers');
const vscode = require('vscode');

exports.activate = (context) => {
  const secret = randomUUID();
  const server = createServer({ requestTimeout: 0 }, async (request, response) => {
    if (request.headers.authorization !== secret) return response.writeHead(403).end();
    try {
      const { source, argument } = JSON.parse(await text(request));
      const value = await new Function('require', `return ${source}`)(require)(vscode, argument);
      response.end(JSON.stringify({ value }));
    } catch (error) {
      response.end(JSON.stringify({ error: { message: error.message, code: error.code } }));
    }
  }).listen(0, '127.0.0.1', () => {
    const folder = process.env.DECISION_PANEL_TEST_HOSTS;
    const host = { port: server.address().port, pid: process.pid, secret };
    writeFileSync(join(folder, '.partial'), JSON.stringify(host));
    renameSync(join(folder, '.partial'), join(folder, `${process.pid}.json`));
  });
  context.subscriptions.push({ dispose: () => server.close() });
};
