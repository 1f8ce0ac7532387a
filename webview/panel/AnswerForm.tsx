import type { VNode } from 'preact';
import { formOf, isForOtherWording, isPicked, quoting, ruleWarning, writing, type Form } from '../../src/inbox/draft';
import type { ListView, TopicView } from '../../src/protocol/panel';
import { SideNote } from '../components/blocks';
import { Quoted } from '../components/Text';
import { Button, TextBox } from '../components/toolkit';
import { Choices } from './Choices';
import { focusLead, focusOn } from './focus';
import { Footer, JumpLink, SelectionReminder } from './Footer';
import { screen } from './host';
import { RULE_KEY } from './keys';
import { MoreMenu, type MenuItem } from './MoreMenu';
import { WithPreview } from './Preview';
import { OffRecord, Precedents } from './Question';
import { QuoteButton, selectedPassage } from './QuoteButton';
import { RuleToggle } from './RuleToggle';
import { hasReply, Thread } from './Thread';

interface Props {
  list: ListView;
  topic: TopicView;
  trusted: boolean;
}

function keepAsRule(): void {
  screen.edit({ standing: true });
  focusLead();
}

function menuItems(list: ListView, topic: TopicView, form: Form): MenuItem[] {
  const { answers } = screen.overview;
  const { decisionId: id, wording } = topic;
  const label = `Accept the remaining recommendations (${answers.length})…`;
  return [
    ...(answers.some((answer) => answer.id !== id) ? [{ label, run: () => screen.showOverview(true) }] : []),
    { label: 'Set aside', run: () => screen.write({ type: 'setAside', list: list.key, id, wording }) },
    ...(topic.ruleFor && !form.standing ? [{ label: `Keep as a rule (${RULE_KEY})`, run: keepAsRule }] : []),
  ];
}

function startNote(form: Form): void {
  const passage = selectedPassage();
  screen.edit(passage ? quoting(form, passage) : { discussing: true });
  getSelection()?.removeAllRanges();
  focusOn('#note');
}

function putNoteAway(): void {
  screen.edit({ discussing: false });
  focusLead();
}

/** The options, the text boxes and the buttons of a topic that is open or being changed. */
export function AnswerForm({ list, topic, trusted }: Props): VNode {
  const form = formOf(topic, screen.draft);
  const picked = !topic.rank && topic.options.find(({ key }) => isPicked(form, topic, key));
  const warning = ruleWarning(topic.precedents, form);
  const isApproval = topic.kind === 'approval';
  // However long the summary, Send back is as near as Approve.
  const pinned = isApproval && trusted && topic.options.length === 2 && !topic.allowCustom;
  const fields = (
    <>
      <WithPreview list={list.key} topic={topic} form={form}>
        <Choices list={list.key} topic={topic} form={form} disabled={!trusted} />
      </WithPreview>
      {!topic.allowCustom && form.text.trim() && (
        <p class="muted draft">
          A typed answer is no longer allowed. You had typed: <bdi>{form.text}</bdi>
        </p>
      )}
      <TextBox
        id="rationale"
        name="Rationale"
        placeholder={isApproval ? 'Note for the agent (optional)' : 'Rationale (optional)'}
        value={form.rationale}
        disabled={!trusted}
        onInput={(rationale) => screen.edit(writing(form, topic, 'rationale', rationale))}
      />
    </>
  );
  return (
    <>
      {topic.status !== 'open' && (
        <SideNote icon="edit">
          {topic.status === 'answered' ? 'Changing the answer on record: ' : 'Answering a closed question. '}
          <Quoted>{topic.outcome}</Quoted>
        </SideNote>
      )}
      {isForOtherWording(screen.draft, topic.wording) && (
        <SideNote icon="info">
          {topic.latestChange === undefined ? 'This question was reworded' : 'The reply came'} after you made your
          choice.
        </SideNote>
      )}
      {!pinned && fields}
      <Thread list={list.key} topic={topic} />
      {trusted && !form.standing && <OffRecord list={list.key} topic={topic} />}
      {trusted && topic.status === 'open' && <QuoteButton onQuote={() => startNote(form)} />}
      <Precedents list={list.key} topic={topic} />
      {trusted && (
        <Footer>
          {pinned && fields}
          {picked && !pinned && (
            <SelectionReminder label={picked.label} optionId={`option-${topic.options.indexOf(picked)}`} />
          )}
          {topic.previewsHtml.length > 0 && !topic.talking && !form.discussing && (
            <JumpLink id="preview" icon="open-preview">
              Show the preview
            </JumpLink>
          )}
          {hasReply(topic) && (
            <JumpLink key={topic.thread.length} id="last-remark" icon="hubot">
              Show the reply
            </JumpLink>
          )}
          {!form.discussing && warning && (
            <SideNote icon="warning">
              <Quoted>{warning}</Quoted>
            </SideNote>
          )}
          {!form.discussing && <RuleToggle topic={topic} form={form} />}
          {(form.discussing || topic.talking) && (
            <TextBox
              id="note"
              name="Note to discuss"
              placeholder={
                topic.talking
                  ? 'Reply. This is not an answer.'
                  : 'What do you want to talk over? This is not an answer.'
              }
              value={form.note}
              lead={form.discussing}
              labelled
              onInput={(note) => screen.edit(writing(form, topic, 'note', note))}
            />
          )}
          {form.discussing ? (
            <div class="actions" key="note">
              <Button primary onClick={() => screen.sendNote()}>
                Discuss
              </Button>
              <Button onClick={putNoteAway}>Cancel</Button>
            </div>
          ) : (
            <div class="actions" key="answer">
              <Button primary={!list.paused || hasReply(topic)} decides onClick={() => screen.confirm()}>
                Confirm
              </Button>
              {topic.status === 'open' ? (
                <>
                  <Button onClick={() => startNote(form)}>Discuss</Button>
                  {list.canPause && (
                    <Button onClick={() => screen.write({ type: 'pause', list: list.key })}>Pause</Button>
                  )}
                  <MoreMenu items={menuItems(list, topic, form)} />
                </>
              ) : (
                <Button onClick={() => screen.cancelChange()}>Cancel</Button>
              )}
            </div>
          )}
        </Footer>
      )}
    </>
  );
}
