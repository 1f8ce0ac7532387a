// A language model on loopback that follows a script, in the four dialects that the hosts speak.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

/** `after` is what Claude says before it calls the tool. */
export type Move = { say: string } | { tool: string; input: unknown; after?: string };
/** A step may look at the result of the last tool call, and at the whole request. */
export type Step = Move | ((result: string, request: string) => Move);

type Reply = { say: string } | { name: string; namespace?: string; input: unknown; id: string; after?: string };

interface Dialect {
  tools(body: any): { name: string; namespace?: string }[];
  results(body: any): unknown[];
  events(reply: Reply): unknown[];
}

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

const anthropic: Dialect = {
  tools: (body) => body.tools ?? [],
  results: (body) =>
    body.messages
      .flatMap((message: any) => message.content)
      .flatMap((block: any) => (block.type === 'tool_result' ? [block.content] : [])),
  events(reply) {
    const [block, delta] =
      'say' in reply
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text: reply.say },
          ]
        : [
            { type: 'tool_use', id: reply.id, name: reply.name, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
          ];
    const id = `msg_${crypto.randomUUID()}`;
    const lead = 'after' in reply &&
      reply.after && [
        { type: 'text', text: '' },
        { type: 'text_delta', text: reply.after },
      ];
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } },
      ...[...(lead ? [lead] : []), [block, delta]].flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'say' in reply ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const responses: Dialect = {
  tools: (body) =>
    [...(body.tools ?? []), ...body.input.flatMap((item: any) => item.tools ?? [])].flatMap(
      (tool: any) => tool.tools?.map(({ name }: any) => ({ name, namespace: tool.name })) ?? tool,
    ),
  results: (body) => body.input.flatMap((item: any) => (item.type?.endsWith('_call_output') ? [item.output] : [])),
  events(reply) {
    const item =
      'say' in reply
        ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply.say }] }
        : {
            name: reply.name,
            namespace: reply.namespace,
            call_id: reply.id,
            ...(typeof reply.input === 'string'
              ? { type: 'custom_tool_call', input: reply.input }
              : { type: 'function_call', arguments: JSON.stringify(reply.input) }),
          };
    return [
      { type: 'response.created', response: { id: 'r' } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'r', usage } },
    ];
  },
};

const gemini: Dialect = {
  tools: (body) => body.tools?.flatMap((tool: any) => tool.functionDeclarations ?? []) ?? [],
  results: (body) =>
    body.contents
      .flatMap((content: any) => content.parts)
      .flatMap(({ functionResponse }: any) => Object.values(functionResponse?.response ?? {})),
  events(reply) {
    const part = 'say' in reply ? { text: reply.say } : { functionCall: { name: reply.name, args: reply.input } };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

const completions: Dialect = {
  tools: (body) => body.tools?.map((tool: any) => tool.function ?? tool.custom) ?? [],
  results: (body) => body.messages.flatMap((message: any) => (message.role === 'tool' ? [message.content] : [])),
  events(reply) {
    const call = 'say' in reply ? undefined : { name: reply.name, arguments: JSON.stringify(reply.input) };
    const delta =
      'say' in reply
        ? { content: reply.say }
        : { tool_calls: [{ index: 0, id: reply.id, type: 'function', function: call }] };
    const choice = { index: 0, delta: { role: 'assistant', ...delta }, finish_reason: call ? 'tool_calls' : 'stop' };
    return [{ id: 'c', object: 'chat.completion.chunk', model: 'm', choices: [choice] }, '[DONE]'];
  },
};

const DIALECTS: [RegExp, Dialect][] = [
  [/\/v1\/messages(\?|$)/, anthropic],
  [/\/v1\/responses/, responses],
  [/:streamGenerateContent/, gemini],
  [/\/chat\/completions/, completions],
];

function asText(content: any): string {
  return Array.isArray(content) ? content.map((part) => part.text).join('\n') : String(content);
}

function frame(event: any) {
  const data = typeof event === 'string' ? event : JSON.stringify(event);
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`;
}

export async function startModel(script: Step[]) {
  /** The body of each request of the conversation. */
  const requests: string[] = [];
  const model = { url: '', requests, results: [] as string[], stop: () => void server.close() };

  function replyTo(raw: string, dialect: Dialect): Reply {
    const body = JSON.parse(raw);
    const tools = dialect.tools(body);
    // A host also asks for titles and the like, with no tools or for a reply of a set shape.
    if (tools.length === 0 || body.text?.format) return { say: 'ok' };
    const step = script[requests.push(raw) - 1] ?? { say: 'Finished.' };
    model.results = dialect.results(body).map(asText);
    const move = typeof step === 'function' ? step(model.results.at(-1) ?? '', raw) : step;
    if ('say' in move) return move;
    const tool = tools.find(({ name }) => name === move.tool) ?? tools.find(({ name }) => name?.endsWith(move.tool));
    if (!tool) return { say: `There is no ${move.tool} among ${tools.map(({ name }) => name).join(', ')}.` };
    return {
      name: tool.name,
      namespace: tool.namespace,
      input: move.input,
      after: move.after,
      id: `call_${requests.length}`,
    };
  }

  const server = createServer(async (request, response) => {
    const raw = await readText(request);
    // Gemini CLI asks for the summary of a conversation without streaming.
    if (/:generateContent/.test(request.url!))
      return void response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(gemini.events({ say: 'A summary.' })[0]));
    const dialect = DIALECTS.find(([path]) => path.test(request.url!))?.[1];
    if (!dialect) return void response.writeHead(404).end('{}');
    const events = dialect.events(replyTo(raw, dialect));
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(frame).join(''));
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return model;
}
