import type { VNode } from 'preact';
import type { ListView, QueueItem, Recommendation, TopicSummary } from '../../src/protocol/panel';
import type { PanelCommand } from '../../src/protocol/panelMessages';
import { Icon } from '../components/Icon';
import { Button } from '../components/toolkit';
import { Footer } from './Footer';
import { request, requestOnce } from './host';
import { useKeys } from './keys';
import { STATUS_ICONS } from './statusIcons';

function summaryTitle({ topics }: ListView): string {
  const answered = topics.filter(({ status }) => status === 'answered').length;
  if (topics.length === 1) return answered === 1 ? 'Decided' : 'Not decided';
  return answered === topics.length ? `All ${answered} decided` : `${answered} of ${topics.length} decided`;
}

export function Summary({ list, queue, trusted }: { list: ListView; queue: QueueItem[]; trusted: boolean }): VNode {
  const run = (command: PanelCommand) => (): void => request({ type: 'command', command });
  const hasRecord = list.topics.some(({ status }) => status === 'answered');
  const row = ({ id, question, status, outcome }: TopicSummary): VNode => (
    <li key={id}>
      <button
        type="button"
        class={`row recap ${status}`}
        title="Review or change"
        onClick={() => request({ type: 'show', list: list.key, topic: id })}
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
        <div class="actions">
          <Button primary lead onClick={() => requestOnce({ type: 'next' })}>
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

/** Shows what will be chosen before it is. `shown` is fixed when the view opens, and the host refuses it if it has changed since. */
export function AcceptAll({
  list,
  shown,
  onClose,
}: {
  list: ListView;
  shown: Recommendation[];
  onClose: () => void;
}): VNode {
  useKeys(({ name }) => {
    if (name === 'Escape') onClose();
    return name === 'Escape';
  });
  const left = list.topics.filter(({ status }) => status === 'open').length - shown.length;
  const accept = (): void =>
    requestOnce({ type: 'acceptAll', list: list.key, shown: shown.map(({ id, wording }) => ({ id, wording })) });
  const row = ({ id, question, answer }: Recommendation): VNode => (
    <li key={id} class="recap">
      <Icon name="arrow-right" />
      <span class="muted" dir="auto">
        {question}
      </span>{' '}
      <span class="answer" dir="auto">
        {answer}
      </span>
    </li>
  );
  return (
    <>
      <h2>Accept these recommendations?</h2>
      <ul class="recaps">{shown.map(row)}</ul>
      {left > 0 && (
        <p class="muted small">
          {left === 1 ? '1 other topic needs' : `${left} other topics need`} an answer of your own.
        </p>
      )}
      <Footer>
        <div class="actions">
          <Button primary lead decides onClick={accept}>
            {`Accept ${shown.length}`}
          </Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </Footer>
    </>
  );
}
