import type { VNode } from 'preact';
import { summaryTitle, summaryTopics, whereKept } from '../../src/inbox/summary';
import type { EarlierTopic, ListView, PanelState } from '../../src/protocol/panel';
import type { PanelCommand } from '../../src/protocol/panelMessages';
import { Icon } from '../components/Icon';
import { LinkButton } from '../components/links';
import { Quoted, Text } from '../components/Text';
import { Button } from '../components/toolkit';
import { Footer } from './Footer';
import { screen } from './host';
import { iconOf } from './statusIcons';

function recap(topic: EarlierTopic): VNode {
  const { id, list, question, status, outcome, rationale } = topic;
  return (
    <li key={list + id}>
      <button
        type="button"
        class={`row recap ${status}`}
        title="Review or change"
        onClick={() => screen.go({ type: 'show', list, topic: id })}
      >
        <Icon name={iconOf(topic)} />
        <span class="muted" dir="auto">
          <Text>{question}</Text>
        </span>{' '}
        <span class={topic.ruledOut ? 'muted' : 'answer'} dir="auto">
          <Text>{outcome}</Text>
        </span>{' '}
        {topic.rule && <span class="muted small aside">{topic.rule}</span>}{' '}
        {rationale && (
          <span class="small aside">
            Why: <Quoted>{rationale}</Quoted>
          </span>
        )}
      </button>
    </li>
  );
}

export function Summary({ list, state: { queue, readOnly, staged } }: { list: ListView; state: PanelState }): VNode {
  const run = (command: PanelCommand) => (): void => screen.tell({ type: 'command', command, list: list.key });
  const copies = list.canCopyAnswers && !readOnly;
  const topics = summaryTopics(list);
  const { onRecord, offRecord } = whereKept(topics, staged);
  return (
    <>
      <h2>{summaryTitle(topics)}</h2>
      <ul class="recaps">{topics.map(recap)}</ul>
      {onRecord && (
        <p class="muted small">
          {list.sample
            ? 'That was a sample, and your project is untouched. A real answer is saved in .paqad/decisions, to commit with the change.'
            : onRecord}
        </p>
      )}
      {offRecord && (
        <p class="muted small">
          {offRecord}{' '}
          {!readOnly && (
            <LinkButton onClick={() => screen.tell({ type: 'putOnRecord', list: list.key })}>Put on record</LinkButton>
          )}
        </p>
      )}
      <Footer>
        {queue[0] && (
          <p class="reminder small">
            <span class="muted">Next:</span> <Quoted>{queue[0].title}</Quoted>
          </p>
        )}
        <div class="actions">
          {copies && (
            <Button primary lead onClick={run('copyAnswers')}>
              Copy Answers
            </Button>
          )}
          <Button primary={!copies} lead={!copies} onClick={() => screen.write({ type: 'next' })}>
            {queue.length > 0 ? 'Next' : 'Done'}
          </Button>
          {onRecord && !readOnly && !list.sample && !staged && <Button onClick={run('stage')}>Stage decisions</Button>}
          {onRecord && list.sample && <Button onClick={run('showRecord')}>See a record</Button>}
          {list.sample && <Button onClick={run('connectAgent')}>Connect an agent</Button>}
        </div>
      </Footer>
    </>
  );
}
