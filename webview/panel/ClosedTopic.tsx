import type { VNode } from 'preact';
import type { ListView, TopicView } from '../../src/protocol/panel';
import { Callout, Outcome } from '../components/blocks';
import { Quoted } from '../components/Text';
import { Button } from '../components/toolkit';
import { screen } from './host';
import { OffRecord } from './Question';
import { iconOf } from './statusIcons';
import { Thread } from './Thread';

/** A topic that is closed, or not being asked yet. It has no Confirm, so it cannot be answered twice. */
export function ClosedTopic({ list, topic, trusted }: { list: ListView; topic: TopicView; trusted: boolean }): VNode {
  const settle = (accept: boolean): void =>
    screen.write({ type: 'offer', list: list.key, topic: topic.id, shown: topic.offer ?? '', accept });
  const { text = '', rationale = '', note = '' } = topic.draft;
  const onRecord = `${topic.outcome} ${topic.rationale}`;
  const unsent = [text, rationale, note].filter((typed) => !onRecord.includes(typed.trim())).join('\n');
  return (
    <>
      <Outcome
        icon={iconOf(topic)}
        stands={topic.status === 'answered'}
        text={topic.outcome ?? 'Not asked yet'}
        rationale={topic.condition ?? topic.rationale}
        byline={[topic.rule, topic.answeredBy].filter(Boolean).join(' · ')}
      />
      {trusted && <OffRecord list={list.key} topic={topic} />}
      <Thread list={list.key} topic={topic} />
      {unsent && (
        <p class="muted draft">
          Your unsent draft: <bdi>{unsent}</bdi>
        </p>
      )}
      {topic.offer !== undefined && trusted ? (
        <Callout icon="warning" tone="warning">
          <p>
            The agent reports a different answer: <Quoted class="answer">{topic.offer}</Quoted>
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
