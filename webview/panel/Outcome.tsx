import type { VNode } from 'preact';
import type { ListView, TopicView } from '../../src/protocol/panel';
import { request, requestOnce } from './host';
import { Callout, Icon, STATUS_ICONS } from './parts';
import { Button } from './toolkit';

/** A topic that is closed. It has no Confirm, so it cannot be answered twice. */
export function Outcome({ list, topic, trusted }: { list: ListView; topic: TopicView; trusted: boolean }): VNode {
  const settle = (accept: boolean): void =>
    requestOnce({ type: 'offer', list: list.key, topic: topic.id, shown: topic.offer ?? '', accept });
  const { text, rationale, note } = topic.draft;
  const onRecord = `${topic.outcome} ${topic.rationale}`;
  const unsent = [text, rationale, note].filter((typed) => !onRecord.includes(typed.trim())).join('\n');
  return (
    <>
      <div class={`outcome ${topic.status}`}>
        <Icon name={STATUS_ICONS[topic.status]} />
        <div>
          <p class="answer" dir="auto">
            {topic.outcome}
          </p>
          {topic.rationale && <p dir="auto">{topic.rationale}</p>}
          {topic.answeredBy && <p class="muted small">{topic.answeredBy}</p>}
        </div>
      </div>
      {unsent && (
        <p class="muted note">
          Your unsent draft: <bdi>{unsent}</bdi>
        </p>
      )}
      {topic.offer !== undefined && trusted ? (
        <Callout icon="warning" tone="warning">
          <p>
            The agent reports a different answer: <bdi class="answer">{topic.offer}</bdi>
          </p>
          <div class="actions">
            <Button primary lead onClick={() => settle(false)}>
              Keep my answer
            </Button>
            <Button decides onClick={() => settle(true)}>
              Change to it
            </Button>
          </div>
        </Callout>
      ) : (
        <div class="actions">
          <Button primary lead onClick={() => request({ type: 'show', list: list.key })}>
            {list.complete ? 'Summary' : 'Next open topic'}
          </Button>
          {topic.canChange && trusted && (
            <Button onClick={() => request({ type: 'show', list: list.key, topic: topic.id, changing: true })}>
              {topic.status === 'answered' ? 'Change answer' : 'Answer after all'}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
