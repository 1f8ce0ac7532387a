import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TopicView } from '../../src/protocol/panel';
import { Callout, Note } from '../components/blocks';
import { Icon } from '../components/Icon';
import { FileLink, LinkButton } from '../components/links';
import { Markdown } from '../components/Markdown';
import { returnToForm } from './focus';
import { screen } from './host';

export function openFile(list: string, link: string): void {
  screen.tell({ type: 'openFile', list, link });
  returnToForm();
}

function Context({ topic, onOpenFile }: { topic: TopicView; onOpenFile: (file: string) => void }): VNode {
  const [unfolded, setUnfolded] = useState(false);
  return (
    <>
      <div
        class={`context ${topic.longContext && !unfolded ? 'folded' : ''}`}
        // Tabbing to a link below the fold would focus something unseen.
        onFocusIn={() => setUnfolded(true)}
      >
        <Markdown html={topic.contextHtml} onOpenFile={onOpenFile} />
      </div>
      {topic.longContext && (
        <LinkButton onClick={() => setUnfolded(!unfolded)}>{unfolded ? 'Show less' : 'Show more'}</LinkButton>
      )}
    </>
  );
}

/** What is asked, and all that the agent says about it. */
export function Question({ list, topic }: { list: string; topic: TopicView }): VNode {
  const open = (link: string): void => openFile(list, link);
  return (
    <div class="question">
      {topic.task && (
        <p class="muted small with-icon">
          <Icon name="tasklist" />
          <span>
            Task: <bdi>{topic.task}</bdi>
          </span>
        </p>
      )}
      <h2 id="question" dir="auto" aria-live="polite">
        {topic.question}
      </h2>
      {topic.contextHtml && <Context key={topic.decisionId} topic={topic} onOpenFile={open} />}
      {topic.files.length > 0 && (
        <p class="files small">
          {topic.files.map((file) => (
            <FileLink key={file} file={file} onOpen={open} />
          ))}
        </p>
      )}
      {topic.recommendationReason && !topic.options.some(({ recommended }) => recommended) && (
        <Callout icon="comment">
          The agent says: <bdi>{topic.recommendationReason}</bdi>
        </Callout>
      )}
      {topic.notes.map((note, index) => (
        <Note key={index} text={note} />
      ))}
      {topic.kind === 'input' && topic.editing && (
        <Callout icon="warning" tone="warning">
          Your answer is saved in a file that gets committed. Do not enter secrets.
        </Callout>
      )}
    </div>
  );
}

export function Precedents({ list, topic }: { list: string; topic: TopicView }): VNode | null {
  if (topic.precedents.length === 0) return null;
  const row = ({ id, title, answer, branch }: TopicView['precedents'][number]): VNode => (
    <li key={id}>
      <LinkButton onClick={() => screen.tell({ type: 'openDecision', list, id })}>
        <bdi>{title}</bdi>
      </LinkButton>{' '}
      → <bdi>{answer}</bdi>
      {branch && (
        <span class="muted">
          {' '}
          (on <bdi>{branch}</bdi>)
        </span>
      )}
    </li>
  );
  return (
    <section class="precedents small" aria-labelledby="precedents">
      <h3 id="precedents" class="muted">
        Decided before
      </h3>
      <ul>{topic.precedents.map(row)}</ul>
    </section>
  );
}
