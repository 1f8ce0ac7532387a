// A session's start reads only the last of very many changed answers.
import { ulid } from 'ulid';
import { expect, test } from 'vitest';
import { scratchProject } from '../support/desk';
import { resolvedPacket } from '../support/samples';

const HOUR = 60 * 60 * 1000;

/** A change to an old answer for each of these ages, and the answers that a session is told of. */
async function newsOf(hoursAgo: number[], more: (index: number) => object = () => ({})) {
  const project = scratchProject();
  const ids = hoursAgo.map((hours, index) => {
    const [old, at] = [resolvedPacket({ id: `D-${ulid(1e12)}` }), Date.now() - hours * HOUR];
    const change = { id: `D-${ulid(at)}`, supersedes: old.id, resolved_at: new Date(at).toISOString() };
    project.writePacket('resolved', old);
    project.writePacket('resolved', resolvedPacket({ ...change, chosen: 'rabbit', ...more(index) }));
    return change.id;
  });
  const event = JSON.stringify({ cwd: project.root, hook_event_name: 'SessionStart' });
  const { json } = await project.cli(['hook', 'claude'], event);
  const lines: string[] = json.hookSpecificOutput.additionalContext.split('Recently answered')[1].split('\n').slice(1);
  return { project, ids, told: lines.map((line) => /^- (D-\w+|[^:]+)/.exec(line)?.[1]) };
}

const hours = (count: number, from = 1) => Array.from({ length: count }, (_, index) => from + index);

test('the newest changes are told, and the count says that it is not all', async () => {
  const { project, ids, told } = await newsOf(hours(120));
  expect(told).toEqual([...ids.slice(0, 8), 'At least 72 more']);
  expect((await project.call('list_open_decisions', { limit: 1 })).more.answered).toBe(119);
});

test('the count is exact where the unread changes are too old to be news', async () => {
  const { ids, told } = await newsOf([...hours(70), ...hours(50, 31 * 24)]);
  expect(told).toEqual([...ids.slice(0, 8), '62 more']);
});

test('a change is told however many changed rules came after it', async () => {
  const { ids, told } = await newsOf(hours(120), (index) => ({ standing: index < 118, files: ['src'] }));
  expect(told).toEqual(ids.slice(118));
});
