// An agent's session, as the hooks see it.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { Desk } from './desk';
import { CLI, start, type Project } from './project';
import { DEPENDENCIES, resolvedPacket } from './samples';

export function sessionIn(project: Project, session_id: string = crypto.randomUUID(), words = 'claude') {
  async function send(event: object): Promise<string> {
    const input = JSON.stringify({ cwd: project.root, session_id, ...event });
    const options = { cwd: project.root, env: { PATH: process.env.PATH, TMPDIR: tmpdir() } };
    const { stdout, stderr, code } = await start(process.execPath, [CLI, 'hook', ...words.split(' ')], input, options);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    const reply = JSON.parse(stdout || '{}');
    return reply.hookSpecificOutput?.additionalContext ?? reply.additionalContext ?? reply.additional_context ?? '';
  }
  const use = (tool_name: string, tool_input: unknown, more: object = {}) =>
    send({ hook_event_name: 'PostToolUse', tool_name, tool_input, ...more });
  return {
    send,
    use,
    begin: (source = 'startup') => send({ hook_event_name: 'SessionStart', source }),
    read: (file: string, more: object = {}) => use('Read', { file_path: join(project.root, file) }, more),
  };
}

/** Writes a decision whose answer is `label`. */
export function decide(project: Project, label: string, fields: object = {}) {
  const packet = resolvedPacket({
    options: [
      { option_key: 'sqs', label },
      { option_key: 'no', label: 'The other way' },
    ],
    ...fields,
  });
  project.writePacket('resolved', packet);
  return packet;
}

/** Asks for a rule, and answers as the panel does. */
export async function makeRule({ call, answer }: Desk, fields: object = {}): Promise<string> {
  const { id } = await call('create_decision', { ...DEPENDENCIES, ...fields });
  await answer(id, { picks: ['none'], rationale: 'The package must stay small.' });
  return id;
}

/** The tables are kept only once the files that they come from are a little old. */
export const settle = () => sleep(2200);
