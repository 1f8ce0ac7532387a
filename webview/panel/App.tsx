import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { ListView, Notice, PanelState, Recommendation } from '../../src/protocol/panel';
import { AnswerForm } from './AnswerForm';
import { Empty, ListBanners, Notices, Problems, Untrusted } from './Banners';
import { ClosedTopic } from './ClosedTopic';
import { Header } from './Header';
import { request } from './host';
import { focusLead, useKeys } from './keys';
import { Question } from './Question';
import { AcceptAll, Summary } from './Summary';

interface Props {
  state: PanelState;
  /** Why the last press did nothing. */
  hint: string;
  explain: (reason: string) => void;
  /** Counts the user's requests that the host has dealt with. */
  turn: number;
}

/** What a screen reader hears when the view changes. The question's heading announces itself. */
function announcement(list: ListView | undefined): string {
  if (!list) return 'No question is open.';
  const { topic, topics, paused } = list;
  if (!topic) return 'The list is finished. This is its summary.';
  const position = topics.findIndex(({ id }) => id === topic.id) + 1;
  const place = topics.length > 1 ? `Topic ${position} out of ${topics.length}` : 'One question';
  return `${paused ? 'Paused. ' : ''}${place}, ${topic.status}.`;
}

export function App({ state, hint, explain, turn }: Props): VNode {
  const { list, queue, problems, trusted } = state;
  const topic = list?.topic;
  const [preview, setPreview] = useState<{ turn: number; list?: string; shown: Recommendation[] }>();
  const accepting = preview?.turn === turn && preview.list === list?.key && topic ? preview.shown : undefined;
  // A rewording or a sent note starts the form afresh from the host's draft.
  const form = [topic?.decisionId, topic?.wording, topic?.editing, topic?.notes.length].join();
  const view = [list?.key, form, accepting !== undefined].join();
  const notice: Notice | undefined = hint ? { tone: 'info', text: hint } : state.notice;

  useLayoutEffect(() => {
    // Scrolling now would lay the page out once more before it is painted.
    requestAnimationFrame(() => window.scrollTo(0, 0));
    focusLead();
  }, [view]);
  useLayoutEffect(() => {
    if (document.activeElement?.localName !== 'vscode-text-area') focusLead(list?.paused);
  }, [list?.paused]);
  useKeys(({ name, inText }) => {
    const by = inText || accepting ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[name];
    if (by !== undefined) request({ type: 'step', by });
    return by !== undefined;
  });

  const body = (shown: ListView): VNode => {
    if (accepting) return <AcceptAll list={shown} shown={accepting} onClose={() => setPreview(undefined)} />;
    if (!topic) return <Summary list={shown} queue={queue} trusted={trusted} />;
    const acceptAll = (): void => setPreview({ turn, list: shown.key, shown: shown.recommendations });
    return (
      <>
        <Question list={shown.key} topic={topic} />
        {topic.editing ? (
          <AnswerForm
            key={form}
            list={shown}
            topic={topic}
            trusted={trusted}
            explain={explain}
            onAcceptAll={acceptAll}
          />
        ) : (
          <ClosedTopic list={shown} topic={topic} trusted={trusted} />
        )}
      </>
    );
  };

  return (
    <main>
      {!trusted && <Untrusted />}
      {problems.length > 0 && <Problems problems={problems} />}
      {list && <Header list={list} queue={queue} />}
      {list && trusted && <ListBanners list={list} />}
      {list ? body(list) : <Empty trusted={trusted} />}
      <Notices notice={notice} />
      <p class="unseen" aria-live="polite">
        {announcement(list)}
      </p>
    </main>
  );
}
