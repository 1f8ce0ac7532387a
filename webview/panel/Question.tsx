import type { VNode } from 'preact';
import { formOf } from '../../src/inbox/draft';
import { leadOf } from '../../src/inbox/keys';
import type { TopicView } from '../../src/protocol/panel';
import { Callout, SideNote } from '../components/blocks';
import { FileLink, LinkButton } from '../components/links';
import { Quoted, Text } from '../components/Text';
import { Context } from './Context';
import { returnToForm } from './focus';
import { screen } from './host';

export function openFile(list: string, link: string): void {
  screen.tell({ type: 'openFile', list, link });
  returnToForm();
}

/** What is asked, and all that the agent says about it. */
export function Question({ list, topic }: { list: string; topic: TopicView }): VNode {
  const open = (link: string): void => openFile(list, link);
  return (
    <div class="question">
      {topic.task && (
        <SideNote icon="tasklist">
          Task: <Quoted>{topic.task}</Quoted>
        </SideNote>
      )}
      <h2
        id="question"
        dir="auto"
        aria-live="polite"
        tabIndex={-1}
        data-lead={(topic.editing && leadOf(formOf(topic, screen.draft), topic) === 'page') || undefined}
      >
        <Text>{topic.question}</Text>
      </h2>
      {topic.contextHtml && <Context key={topic.decisionId} list={list} topic={topic} onOpenFile={open} />}
      {topic.files.length > 0 && (
        <p class="files small">
          {topic.files.map((file) => (
            <FileLink key={file} file={file} onOpen={open} />
          ))}
        </p>
      )}
      {topic.recommendationReason && !topic.options.some(({ recommended }) => recommended) && (
        <Callout icon="comment">
          The agent says: <Quoted>{topic.recommendationReason}</Quoted>
        </Callout>
      )}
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
  const row = ({ id, title, answer, branch, rule, record }: TopicView['precedents'][number]): VNode => (
    <li key={id}>
      <LinkButton
        onClick={() =>
          screen.tell(record ? { type: 'openFile', list, link: record.path } : { type: 'openDecision', list, id })
        }
      >
        <Quoted>{title}</Quoted>
      </LinkButton>
      {answer && ' → '}
      <Quoted>{answer}</Quoted>
      {rule && <span class="muted"> (a rule)</span>}
      {record && (
        <span class="muted" title={record.path}>
          {' '}
          (ADR, <bdi>{record.status}</bdi>)
        </span>
      )}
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

export function OffRecord({ list, topic }: { list: string; topic: TopicView }): VNode | null {
  if (!topic.offRecord || topic.status === 'closed') return null;
  return (
    <SideNote icon="eye-closed">
      Off the record.{' '}
      <LinkButton onClick={() => screen.tell({ type: 'putOnRecord', list, id: topic.decisionId })}>
        Put on record
      </LinkButton>
    </SideNote>
  );
}
