import type { VNode } from 'preact';
import type { ListView, TopicView } from '../../src/protocol/panel';
import { Callout, Outcome } from '../components/blocks';
import { Button } from '../components/toolkit';
import { screen } from './host';
import { STATUS_ICONS } from './statusIcons';

/** A topic that is closed. It has no Confirm, so it cannot be answered twice. */
export function ClosedTopic({ list, topic, trusted }: { list: ListView; topic: TopicView; trusted: boolean }): VNode {
  const settle = (accept: boolean): void =>
    screen.write({ type: 'offer', list: list.key, topic: topic.id, shown: topic.offer ?? '', accept });
  const { text = '', rationale = '', note = '' } = topic.draft;
  const onRecord = `${topic.outcome} ${topic.rationale}`;
  const unsent = [text, rationale, note].filter((typed) => !onRecord.includes(typed.trim())).join('\n');
  return (
    <>
      <Outcome
        icon={STATUS_ICONS[topic.status]}
        stands={topic.status === 'answered'}
        text={topic.outcome}
        rationale={topic.rationale}
        byline={topic.answeredBy}
      />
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
          <Button primary lead onClick={() => screen.go({ type: 'show', list: list.key })}>
            {list.complete ? 'Summary' : 'Next open topic'}
          </Button>
          {topic.canChange && trusted && (
            <Button onClick={() => screen.go({ type: 'show', list: list.key, topic: topic.id, changing: true })}>
              {topic.status === 'answered' ? 'Change answer' : 'Answer after all'}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
