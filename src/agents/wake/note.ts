// After one of our tools has run: links what it asked to the conversation, and notes what the result told.
import { asListId, asPacketId } from '../../core/ids';
import { awaitsResponse, isUsersTurn, type TopicState } from '../../core/list';
import type { Caller } from '../../operations/operation';
import { editorIsOpen } from '../../store/presence';
import type { JsonObject } from '../../util/json';
import { fieldsOf } from '../../util/lenient';
import type { HookCall } from '../hooks/job';
import { ownToolOf } from './firstCheck';
import { closedTopics, lookAt, remarkMarks, withKnown, type Sighting } from './news';
import { Session, withFollowed, type Followed } from './session';
import { wakerOf } from './wakers';

const END_TURN =
  'Decision Panel will wake you when the user has answered, so do not call wait_for_decisions now. ' +
  'Finish any work that does not depend on the answers, say in one line that you are waiting, and end your turn.';

const WAITING_TOOLS = ['collect_decisions', 'wait_for_decisions', 'reply_to_decision'];

/** Each host wraps the result's JSON in its own way, and may cut it short. What is read here comes at its start. */
function resultText({ tool_response: response, tool_result: result, tool_output: output }: JsonObject): string {
  return JSON.stringify(response ?? result ?? output ?? '').replaceAll('\\', '');
}

/** The list or packet that the call has asked or waited for. */
function askedIn(tool: string, text: string): string | undefined {
  const pattern = tool === 'complete_task' ? /.*"approvalId": ?"([\w-]+)"/ : /"id": ?"([\w-]+)"/;
  const id = /^(collect|wait_for|reply_to|create|ask|complete)_/.test(tool) ? pattern.exec(text)?.[1] : undefined;
  return asListId(id) ?? asPacketId(id);
}

/** Whether the call has given the agent this outcome, or has itself brought it about. */
function tells(tool: string, { event }: HookCall, text: string, { list }: Sighting, topic: TopicState): boolean {
  const { decisionId, state } = topic;
  if (tool === 'list_open_decisions') return text.split('"answered":')[1]?.includes(`"${decisionId}"`) === true;
  if (tool.endsWith('_task')) return text.includes(`"decisionId":"${decisionId}"`);
  const named = fieldsOf(event.tool_input).id;
  if (tool === 'withdraw_decision') return state === 'withdrawn' && (named === decisionId || named === list.record.id);
  if (tool === 'resolve_decision') return named === decisionId && topic.packet?.answer?.via === 'agent';
  // A brief result has only counts, and the user may have finished just after it.
  return WAITING_TOOLS.includes(tool) && statusIn(text) !== 'waiting' && list.record.delivered.includes(decisionId);
}

function statusIn(text: string): string | undefined {
  return /"status": ?"(\w+)"/.exec(text)?.[1];
}

export async function noteCall(call: HookCall, { store }: Caller): Promise<JsonObject | undefined> {
  const { host, event } = call;
  const [tool, text] = [ownToolOf(call) ?? '', resultText(event)];
  const session = new Session(call, store);
  const { followed } = session.read();
  const id = askedIn(tool, text);
  const waited = WAITING_TOOLS.includes(tool);
  const own = id === undefined ? [] : [session.followed().find((entry) => entry.id === id) ?? { id, known: [] }];
  // Only these tools can tell of other questions than their own.
  const others = /^(list_open|resolve|withdraw|next|complete)_/.test(tool) ? followed : [];
  const sightings = await lookAt(store, [...others.filter((entry) => entry.id !== id), ...own]);

  const noted = (sighting: Sighting, stored: Followed[]): Followed[] => {
    const entry = stored.find((other) => other.id === sighting.followed.id) ?? sighting.followed;
    const told = closedTopics(sighting.list)
      .filter((topic) => !entry.known.includes(topic.decisionId) && tells(tool, call, text, sighting, topic))
      .map(({ decisionId }) => decisionId);
    if (entry.id !== id) return told.length > 0 ? [withKnown(entry, told)] : [];
    // After a reply the agent only waits, so the pause's end is no news.
    const paused = statusIn(text) === 'paused' && !awaitsResponse(sighting.list);
    // The list counts a remark as fetched only by one who asked.
    const remarks = waited && paused && sighting.list.record.notes.at(-1)?.givenTo ? remarkMarks(sighting.list) : [];
    const { dialog } = sighting.followed;
    return [
      {
        ...withKnown(entry, [...told, ...remarks]),
        ...(dialog && { dialog, fetched: true }),
        ...(waited && { paused }),
      },
    ];
  };
  if (sightings.length > 0)
    await session.update((note) => {
      const entries = sightings.flatMap((sighting) => noted(sighting, note.followed));
      return entries.length > 0 ? withFollowed(note, entries) : undefined;
    });

  const asked = sightings.find((sighting) => sighting.followed.id === id);
  const wouldWait = waited
    ? statusIn(text) === 'waiting' || (asked && awaitsResponse(asked.list))
    : tool === 'create_decision';
  // A subagent's last message is its result, and nothing wakes it.
  if (!asked || !wouldWait || !isUsersTurn(asked.list) || event.agent_id !== undefined) return undefined;
  const willWake = (await editorIsOpen(asked.home)) && (await wakerOf(call))?.staysFor(asked.list);
  return willWake ? host.replies.news(END_TURN, String(event.hook_event_name)) : undefined;
}
