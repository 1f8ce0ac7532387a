import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ListView, QueueItem, TopicSummary } from '../../src/protocol/panel';
import { Icon } from '../components/Icon';
import { LinkButton } from '../components/links';
import { returnToForm } from './focus';
import { screen } from './host';
import { OriginName } from './Origin';
import { Queue } from './Queue';
import { STATUS_ICONS } from './statusIcons';

function Topics({ list }: { list: ListView }): VNode {
  const strip = useRef<HTMLOListElement>(null);
  const current = list.topic?.id;
  useLayoutEffect(() => {
    requestAnimationFrame(() => {
      const chip = strip.current?.querySelector<HTMLElement>('[aria-current]');
      if (chip && strip.current)
        strip.current.scrollTop = chip.offsetTop - (strip.current.clientHeight - chip.offsetHeight) / 2;
    });
  }, [current]);

  const chip = ({ id, label, question, status, outcome }: TopicSummary): VNode => (
    <li key={id}>
      <button
        type="button"
        class={`chip ${status}`}
        aria-current={id === current ? 'step' : undefined}
        aria-label={`${label}: ${outcome ?? 'open'}`}
        title={outcome === undefined ? question : `${question}\n${outcome}`}
        // Left and Right reach the others, so the strip is one tab stop.
        tabIndex={id === current ? 0 : -1}
        onClick={() => screen.go({ type: 'show', list: list.key, topic: id })}
      >
        <Icon name={id === current && status === 'open' ? 'circle-large-filled' : STATUS_ICONS[status]} />
        <bdi class="chip-label">{label}</bdi> {status === 'answered' && <bdi class="chip-answer">{outcome}</bdi>}
      </button>
    </li>
  );
  return (
    <nav aria-label="Topics">
      <ol class="chips" ref={strip}>
        {list.topics.map(chip)}
      </ol>
    </nav>
  );
}

function OpenChanges({ list }: { list: string }): VNode {
  const open = (): void => {
    screen.tell({ type: 'command', command: 'openChanges', list });
    returnToForm();
  };
  return (
    <span class="open-changes">
      <LinkButton onClick={open}>
        <Icon name="diff-multiple" />
        Open changes
      </LinkButton>
    </span>
  );
}

export function Header({ list, queue }: { list: ListView; queue: QueueItem[] }): VNode {
  const { topics, topic } = list;
  const position = topics.findIndex(({ id }) => id === topic?.id) + 1;
  return (
    <header>
      {queue.length > 0 && <Queue items={queue} />}
      <div class="title-row">
        <h1 dir="auto">{list.title}</h1>
        {list.folder && <span class="muted folder">{list.folder}</span>}
        {topics.length > 1 && topic && <span class="muted position">{`${position} of ${topics.length}`}</span>}
        {list.canOpenChanges && <OpenChanges list={list.key} />}
      </div>
      {topics.length > 1 && topic && <Topics list={list} />}
      <p class={`presence with-icon muted small ${list.waiting ? 'waiting' : ''}`}>
        <Icon name={list.waiting ? 'circle-filled' : list.complete ? 'check' : 'history'} />
        <span>{list.presence}</span>
      </p>
      {list.origin && (
        <p class="asked-in small">
          <OriginName origin={list.origin} />
        </p>
      )}
    </header>
  );
}
