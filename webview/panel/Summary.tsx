import type { VNode } from 'preact';
import type { ListView, QueueItem, Remaining, TopicSummary } from '../../src/protocol/panel';
import type { PanelCommand } from '../../src/protocol/panelMessages';
import { Icon } from '../components/Icon';
import { Button } from '../components/toolkit';
import { Footer } from './Footer';
import { screen } from './host';
import { STATUS_ICONS } from './statusIcons';

function summaryTitle({ topics }: ListView): string {
  const answered = topics.filter(({ status }) => status === 'answered').length;
  if (topics.length === 1) return answered === 1 ? 'Decided' : 'Not decided';
  return answered === topics.length ? `All ${answered} decided` : `${answered} of ${topics.length} decided`;
}

export function Summary({ list, queue, trusted }: { list: ListView; queue: QueueItem[]; trusted: boolean }): VNode {
  const run = (command: PanelCommand) => (): void => screen.tell({ type: 'command', command, list: list.key });
  const copies = list.canCopyAnswers && trusted;
  const hasRecord = list.topics.some(({ status }) => status === 'answered');
  const row = ({ id, question, status, outcome }: TopicSummary): VNode => (
    <li key={id}>
      <button
        type="button"
        class={`row recap ${status}`}
        title="Review or change"
        onClick={() => screen.go({ type: 'show', list: list.key, topic: id })}
      >
        <Icon name={STATUS_ICONS[status]} />
        <span class="muted" dir="auto">
          {question}
        </span>{' '}
        <span class="answer" dir="auto">
          {outcome}
        </span>
      </button>
    </li>
  );
  return (
    <>
      <h2>{summaryTitle(list)}</h2>
      <ul class="recaps">{list.topics.map(row)}</ul>
      {hasRecord && (
        <p class="muted small">
          {list.sample
            ? 'That was a sample, and your project is untouched. A real answer is saved in .paqad/decisions, to commit with the change.'
            : 'Saved in .paqad/decisions, to commit with the change.'}
        </p>
      )}
      <Footer>
        {queue[0] && (
          <p class="reminder small">
            <span class="muted">Next:</span> <bdi>{queue[0].title}</bdi>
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
          {hasRecord && trusted && !list.sample && <Button onClick={run('stage')}>Stage decisions</Button>}
          {hasRecord && list.sample && <Button onClick={run('showRecord')}>See a record</Button>}
          {list.sample && <Button onClick={run('connectAgent')}>Connect an agent</Button>}
        </div>
      </Footer>
    </>
  );
}

/** Shows what will be recorded before it is. The inbox refuses if that has changed by then. */
export function AcceptAll({ list }: { list: ListView }): VNode {
  const { answers } = list.remaining;
  const left = list.topics.filter(({ status }) => status === 'open').length - answers.length;
  const row = ({ id, question, answer, recommended, reply }: Remaining['answers'][number]): VNode => (
    <li key={id} class="recap">
      <Icon name={recommended ? 'arrow-right' : 'edit'} />
      <span class="muted" dir="auto">
        {question}
      </span>{' '}
      <span class="answer" dir="auto">
        {answer}
      </span>
      {!recommended && <span class="muted small remark">Your choice</span>}
      {reply.rationale && (
        <span class="muted small remark">
          Why: <bdi>{reply.rationale}</bdi>
        </span>
      )}
    </li>
  );
  return (
    <>
      <h2>
        {answers.every(({ recommended }) => recommended) ? 'Accept these recommendations?' : 'Accept these answers?'}
      </h2>
      <ul class="recaps">{answers.map(row)}</ul>
      {left > 0 && (
        <p class="muted small">
          {left === 1 ? '1 other topic needs' : `${left} other topics need`} an answer of your own.
        </p>
      )}
      <Footer>
        <div class="actions">
          <Button primary lead decides onClick={() => screen.acceptRemaining()}>
            {`Accept ${answers.length}`}
          </Button>
          <Button onClick={() => screen.previewRemaining(false)}>Cancel</Button>
        </div>
      </Footer>
    </>
  );
}
