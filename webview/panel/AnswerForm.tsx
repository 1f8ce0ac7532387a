import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { answerOf, isPicked, ownDigit, withPick } from '../../src/inbox/draft';
import type { ListView, TopicView } from '../../src/protocol/panel';
import type { Draft } from '../../src/protocol/panelMessages';
import { Icon } from '../components/Icon';
import { Button, TextBox } from '../components/toolkit';
import { Choices } from './Choices';
import { Footer, SelectionReminder } from './Footer';
import { isBusy, request, requestOnce, saveDraft } from './host';
import { focusLead, focusOn, useKeys, type Key } from './keys';
import { MoreMenu, type MenuItem } from './MoreMenu';
import { Precedents } from './Question';

interface Props {
  list: ListView;
  topic: TopicView;
  trusted: boolean;
  explain: (reason: string) => void;
  onAcceptAll: () => void;
}

function menuItems({ list, topic, onAcceptAll }: Props): MenuItem[] {
  const count = list.recommendations.length;
  return [
    ...(count > 1 || (count === 1 && list.recommendations[0]?.id !== topic.decisionId)
      ? [{ label: `Accept the remaining recommendations (${count})…`, run: onAcceptAll }]
      : []),
    { label: 'Set aside', run: () => requestOnce({ type: 'setAside', list: list.key, id: topic.decisionId }) },
  ];
}

/** The options, the text boxes and the buttons of a topic that is open or being changed. */
export function AnswerForm(props: Props): VNode {
  const { list, topic, trusted, explain } = props;
  const { decisionId: id, wording, closedAt } = topic;
  const [draft, setDraft] = useState(topic.draft);
  // The page that is being typed in is ahead of the host. Any other follows it.
  useLayoutEffect(() => void (document.hasFocus() || setDraft(topic.draft)), [topic.draft]);
  useLayoutEffect(() => void (draft.discussing && focusOn('#note')), [draft.discussing]);

  const change = (next: Draft): void => {
    setDraft(next);
    const labels = topic.options.flatMap(({ key, label }) => (next.picks.includes(key) ? label : []));
    saveDraft(list.key, id, { ...next, labels });
    explain('');
  };
  const confirm = (): void => {
    const answer = answerOf(draft, topic);
    if (typeof answer !== 'string')
      return requestOnce({
        type: 'confirm',
        list: list.key,
        id,
        wording,
        closedAt,
        rationale: draft.rationale,
        ...answer,
      });
    explain(answer);
    focusLead();
  };
  const sendNote = (): void => {
    if (draft.note.trim() === '') explain('Write a note first, or use Pause.');
    else requestOnce({ type: 'discuss', list: list.key, id, note: draft.note });
  };
  const closeNote = (): void => {
    change({ ...draft, discussing: false });
    focusLead();
  };
  const stopChanging = (): void => request({ type: 'show', list: list.key, topic: topic.id });

  const onDigit = (digit: number): void => {
    const option = topic.options[digit - 1];
    if (option) {
      change(withPick(draft, topic, option.key));
      focusOn(`#option-${digit - 1}`);
    } else if (topic.allowCustom && digit === ownDigit(topic)) {
      change({ ...draft, typing: true });
      focusOn('#own');
    }
  };
  const onEnter = ({ target }: Key): void => {
    if (draft.discussing) sendNote();
    else if (target.id === 'own' && !draft.typing) change({ ...draft, typing: true });
    else if (target.id === 'own-choice' && draft.typing && draft.text.trim() === '') focusOn('#own');
    else confirm();
  };
  const onEscape = ({ inText, target }: Key): void => {
    if (draft.discussing) closeNote();
    else if (inText) focusOn(target.id === 'own' ? '#own-choice' : 'input:checked, input');
    else if (topic.status !== 'open') stopChanging();
  };
  useKeys((key) => {
    if (!trusted) return false;
    const { name, digit, inText, onControl, target } = key;
    if (name === 'Escape') onEscape(key);
    else if (name === 'Enter' && !onControl) onEnter(key);
    else if (digit !== undefined && !inText && !isBusy()) onDigit(digit);
    else if (/^Arrow(Up|Down)$/.test(name) && target.matches('[type=checkbox]'))
      moveAmongCheckboxes(target, name === 'ArrowUp' ? -1 : 1);
    else return false;
    return true;
  });

  const picked = topic.options.find(({ key }) => isPicked(draft, topic, key));
  const isApproval = topic.kind === 'approval';
  return (
    <>
      {topic.status === 'answered' && (
        <p class="muted small with-icon">
          <Icon name="edit" />
          <span>
            Changing the answer on record: <bdi>{topic.outcome}</bdi>
          </span>
        </p>
      )}
      <Choices list={list.key} topic={topic} draft={draft} disabled={!trusted} onChange={change} />
      <TextBox
        id="rationale"
        name="Rationale"
        placeholder={isApproval ? 'Note for the agent (optional)' : 'Rationale (optional)'}
        value={draft.rationale}
        disabled={!trusted}
        onInput={(rationale) => change({ ...draft, rationale })}
      />
      <Precedents list={list.key} topic={topic} />
      {trusted && (
        <Footer>
          {picked && <SelectionReminder label={picked.label} optionId={`option-${topic.options.indexOf(picked)}`} />}
          {draft.discussing && (
            <TextBox
              id="note"
              name="Note to discuss"
              placeholder="What do you want to talk over? This is not an answer."
              value={draft.note}
              onInput={(note) => change({ ...draft, note })}
            />
          )}
          {draft.discussing ? (
            <div class="actions" key="note">
              <Button primary onClick={sendNote}>
                Discuss
              </Button>
              <Button onClick={closeNote}>Cancel</Button>
            </div>
          ) : (
            <div class="actions" key="answer">
              <Button primary={!list.paused} decides onClick={confirm}>
                Confirm
              </Button>
              {topic.status === 'open' ? (
                <>
                  <Button onClick={() => change({ ...draft, discussing: true })}>Discuss</Button>
                  {list.canPause && (
                    <Button onClick={() => requestOnce({ type: 'pause', list: list.key })}>Pause</Button>
                  )}
                  <MoreMenu items={menuItems(props)} />
                </>
              ) : (
                <Button onClick={stopChanging}>Cancel</Button>
              )}
            </div>
          )}
        </Footer>
      )}
    </>
  );
}

function moveAmongCheckboxes(from: Element, by: number): void {
  const boxes = [...document.querySelectorAll<HTMLElement>('[type=checkbox]')];
  boxes.at((boxes.indexOf(from as HTMLElement) + by) % boxes.length)?.focus();
}
