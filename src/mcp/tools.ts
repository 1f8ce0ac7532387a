// The catalogue as MCP tools.
import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { toFailure } from '../core/errors';
import { CATALOGUE } from '../operations/catalogue';
import type { Caller, Operation } from '../operations/operation';
import { runOperation } from '../operations/run';
import { forHosts } from '../util/schema';

export const INSTRUCTIONS =
  'Decision Panel shows your questions to the user in their editor, and keeps each answer as a file in .paqad/decisions. ' +
  'Before you ask, call search_decisions: it may be settled already. Two or more questions go to collect_decisions. ' +
  'One consequential choice goes to create_decision. Ask one small question directly. ' +
  'If your host is in its read-only plan mode, ask with its own question tool. ' +
  'When you work unattended, start with list_open_decisions (limit 20), and park a question with ask_decision instead of waiting. ' +
  'Follow the "next" of every result. Only an explicit answer is consent: never a timeout, a pause or a closed topic. ' +
  'Never write or edit the files in .paqad/decisions yourself.';

export const OFFERED: readonly Operation[] = CATALOGUE.filter(({ tool }) => tool);

export function toolOf({ name, title, description, schema, readOnly = false }: Operation): Tool {
  return {
    name,
    title,
    description,
    inputSchema: forHosts(schema) as Tool['inputSchema'],
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
    // Claude Code would otherwise hide the tool behind a search.
    _meta: { 'anthropic/alwaysLoad': true },
  };
}

/** Some hosts show the model only the text, and others only the structured content. */
function toolResult(value: object): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: { ...value } };
}

export function failureResult(error: unknown): CallToolResult {
  return { ...toolResult(toFailure(error)), isError: true };
}

export async function callTool(operation: Operation, input: unknown, caller: Caller): Promise<CallToolResult> {
  try {
    return toolResult(await runOperation(operation, input, caller));
  } catch (error) {
    return failureResult(error);
  }
}
