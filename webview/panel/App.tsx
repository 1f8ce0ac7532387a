import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ListView, PanelState } from '../../src/protocol/panel';
import { AnswerForm } from './AnswerForm';
import { Empty, ListBanners, Notices, Problems, Untrusted } from './Banners';
import { ClosedTopic } from './ClosedTopic';
import { Conflicts } from './Conflicts';
import { focusLead } from './focus';
import { Header } from './Header';
import { screen } from './host';
import { Overview } from './Overview';
import { Question } from './Question';
import { Summary } from './Summary';
import { showLatest } from './Thread';

/** What a screen reader hears when the view changes. The question's heading announces itself. */
function announcement({ list, queue: [next] }: PanelState): string {
  if (!list) return 'No question is open.';
  const { topic, topics, paused } = list;
  if (!topic) return `The list is finished. This is its summary.${next ? ' Another question is open.' : ''}`;
  const position = topics.findIndex(({ id }) => id === topic.id) + 1;
  const place = topics.length > 1 ? `Topic ${position} out of ${topics.length}` : 'One question';
  return `${paused ? 'Paused. ' : ''}${place}, ${topic.status}.`;
}

function isWriting(): boolean {
  return document.activeElement?.localName === 'vscode-text-area';
}

export function App({ state }: { state: PanelState }): VNode {
  const { list, queue, problems, conflicts, notice } = state;
  const { accepting, hint, remark } = screen;
  const trusted = !state.readOnly;
  const topic = list?.topic;
  const form = [list?.key, topic?.decisionId, topic?.editing].join();
  const view = [form, accepting].join();
  const remarks = topic?.thread.length ?? 0;

  useLayoutEffect(() => {
    // Scrolling now would lay the page out once more before it is painted.
    requestAnimationFrame(() => window.scrollTo(0, 0));
    focusLead();
  }, [view]);
  const drawn = useRef({ view, remarks });
  useLayoutEffect(() => {
    const isNews = drawn.current.view === view && drawn.current.remarks < remarks;
    drawn.current = { view, remarks };
    if (!isNews || !topic) return;
    // A remark that was just sent has left its box empty.
    if (!isWriting() || (!screen.draft.note && document.activeElement?.id === 'note')) focusLead();
    requestAnimationFrame(() => showLatest(topic));
  }, [view, remarks]);
  useLayoutEffect(() => {
    if (!isWriting()) focusLead(list?.paused && remarks === 0);
  }, [list?.paused, topic?.wording]);

  const body = (shown: ListView): VNode => {
    if (accepting) return <Overview list={shown} />;
    if (!topic) return <Summary list={shown} state={state} />;
    return (
      <>
        <Question list={shown.key} topic={topic} />
        {topic.editing ? (
          <AnswerForm key={form} list={shown} topic={topic} trusted={trusted} />
        ) : (
          <ClosedTopic list={shown} topic={topic} trusted={trusted} />
        )}
      </>
    );
  };

  return (
    <main class={list?.hasPreviews ? 'roomy' : undefined}>
      {!trusted && <Untrusted />}
      {problems.length > 0 && <Problems problems={problems} />}
      {conflicts.length > 0 && <Conflicts conflicts={conflicts} trusted={trusted} />}
      {list && <Header list={list} queue={queue} />}
      {list && trusted && <ListBanners list={list} />}
      {list ? body(list) : conflicts.length === 0 && <Empty trusted={trusted} />}
      <Notices notice={notice} hint={hint} remark={accepting ? '' : remark} />
      <p class="unseen" aria-live="polite">
        {announcement(state)}
      </p>
    </main>
  );
}
