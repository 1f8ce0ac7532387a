import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ListView, Notice, ProblemView } from '../../src/protocol/panel';
import type { PanelCommand } from '../../src/protocol/panelMessages';
import { Callout, SideNote } from '../components/blocks';
import { Icon } from '../components/Icon';
import { LinkButton } from '../components/links';
import { Text } from '../components/Text';
import { Button } from '../components/toolkit';
import { screen } from './host';
import { hasReply } from './Thread';

export function Problems({ problems }: { problems: ProblemView[] }): VNode {
  const row = ({ key, file, cause, conflict }: ProblemView): VNode => (
    <li key={key + cause}>
      <span class="path">{file}</span> {conflict ? `${cause}: two branches differ on it.` : `${cause}.`}{' '}
      <LinkButton onClick={() => screen.tell({ type: 'openProblem', key })}>
        {conflict ? 'Open in the merge editor' : 'Open the file'}
      </LinkButton>
    </li>
  );
  return (
    <details class="problems" open={problems.length <= 2}>
      <summary>
        <Icon name="warning" />{' '}
        {problems.length === 1 ? 'A decision file needs attention' : 'Several decision files need attention'}
      </summary>
      <ul class="small">{problems.map(row)}</ul>
    </details>
  );
}

export function Untrusted(): VNode {
  return (
    <Callout icon="workspace-untrusted" tone="warning">
      This workspace is not trusted, so decisions can only be browsed.{' '}
      <LinkButton onClick={() => screen.tell({ type: 'command', command: 'trust' })}>Manage trust</LinkButton>
    </Callout>
  );
}

/** Where the list stands with its asker. */
export function ListBanners({ list }: { list: ListView }): VNode {
  const run = (command: PanelCommand) => (): void => screen.tell({ type: 'command', command, list: list.key });
  return (
    <>
      {list.paused && (
        <Callout icon="debug-pause">
          <p>Paused. Your answers are kept, and the rest stay open.</p>
          <div class="actions">
            <Button
              primary={!hasReply(list.topic)}
              lead={!hasReply(list.topic)}
              onClick={() => screen.write({ type: 'continue', list: list.key })}
            >
              Continue
            </Button>
          </div>
        </Callout>
      )}
      {list.handOver && (
        <Callout icon="comment">
          <p>The agent has stopped waiting. This tells it to go on:</p>
          <p class="message muted small" title={list.handOver}>
            {list.handOver}
          </p>
          <p class="links">
            <LinkButton onClick={run('copyHandOver')}>Copy</LinkButton>
            <LinkButton onClick={run('chatHandOver')}>Put in chat</LinkButton>
          </p>
        </Callout>
      )}
      {list.canCopyAnswers && list.topic && (
        <p class="small">
          <LinkButton onClick={run('copyAnswers')}>
            <Icon name="copy" />
            Copy Answers
          </LinkButton>
        </p>
      )}
      {list.alsoInDialog && <SideNote icon="terminal">{list.alsoInDialog}</SideNote>}
      {list.canHandBack && (
        <p class="small">
          <LinkButton onClick={() => screen.write({ type: 'handBack', list: list.key })}>
            <Icon name="terminal" />
            Answer in the terminal instead
          </LinkButton>
        </p>
      )}
    </>
  );
}

function NoticeLine({ notice: { tone, text, list } }: { notice: Notice }): VNode {
  return (
    <p class={`status-line with-icon small ${tone}`}>
      <Icon name={tone === 'done' ? 'check' : tone} />
      <span>
        <Text>{text}</Text>{' '}
        {list !== undefined && <LinkButton onClick={() => screen.go({ type: 'show', list })}>Review</LinkButton>}
      </span>
    </p>
  );
}

/** Pinned below the footer, which makes room for it. */
export function Notices({ notice, hint, remark }: { notice?: Notice; hint: string; remark: string }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() =>
      document.body.style.setProperty('--notice-height', `${box.current?.offsetHeight ?? 0}px`),
    );
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="status" role="status" ref={box}>
      {notice && (!hint || notice.tone === 'error') && <NoticeLine notice={notice} />}
      {(hint || remark) && <NoticeLine notice={{ tone: 'info', text: hint || remark }} />}
    </div>
  );
}

export function Empty({ trusted }: { trusted: boolean }): VNode {
  return (
    <div class="empty">
      <h1>Nothing to decide</h1>
      <p>When a coding agent needs your judgement, its questions appear here, one at a time.</p>
      <p class="muted">Each answer is saved in .paqad/decisions, so that reviewers can see why the code is as it is.</p>
      {trusted && (
        <div class="actions">
          <Button primary onClick={() => screen.write({ type: 'command', command: 'sample' })}>
            Try a sample list
          </Button>
          <Button onClick={() => screen.tell({ type: 'command', command: 'connectAgent' })}>Connect an agent</Button>
        </div>
      )}
    </div>
  );
}
