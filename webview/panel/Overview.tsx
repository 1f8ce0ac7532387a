import type { VNode } from 'preact';
import { isPicked } from '../../src/inbox/draft';
import { leftText, overviewTitle, replyText, ruleText, type Line } from '../../src/inbox/overview';
import type { ListView } from '../../src/protocol/panel';
import { Icon } from '../components/Icon';
import { Quoted, Text } from '../components/Text';
import { Button } from '../components/toolkit';
import { Footer } from './Footer';
import { screen } from './host';

function Picks({ line: { row, form }, index }: { line: Line; index: number }): VNode {
  return (
    <div class="picks" role={row.multiSelect ? 'group' : 'radiogroup'} aria-labelledby={`line-${index}`}>
      {row.options.map(({ key, label }, option) => (
        <label key={key} class="pick">
          <input
            type={row.multiSelect ? 'checkbox' : 'radio'}
            name={`line-${index}`}
            checked={isPicked(form, row, key)}
            data-row={index}
            onClick={() => screen.pick(index, option)}
          />
          <Quoted>{label}</Quoted>
        </label>
      ))}
    </div>
  );
}

/** Shows what will be recorded before it is, and lets each answer be changed. The inbox refuses if it has anything else. */
export function Overview({ list }: { list: ListView }): VNode {
  const { overview } = screen;
  const item = (line: Line, index: number): VNode => {
    const { row, reply, recommended, editable, lack, ruledOut } = line;
    return (
      <li key={row.id} class="recap line">
        <Icon name={ruledOut ? 'dash' : !reply ? 'circle-large-outline' : recommended ? 'arrow-right' : 'edit'} />
        <button
          id={`line-${index}`}
          type="button"
          class={`line-name ${ruledOut ? 'muted' : ''}`}
          dir="auto"
          title="Open this topic"
          onClick={() => screen.go({ type: 'show', list: list.key, topic: row.topic })}
        >
          <Text>{row.question}</Text>
        </button>{' '}
        {editable && <Picks line={line} index={index} />}
        {reply && (!editable || reply.text !== undefined) && (
          <span class="answer aside" dir="auto">
            <Text>{editable ? reply.text : replyText(line)}</Text>
          </span>
        )}
        {/* Where a click changes this, the rows below must not move. */}
        {(lack ?? !recommended) && (
          <span class={editable ? 'unseen' : 'muted small aside'}>{lack ?? 'Your choice'}</span>
        )}
        {reply?.standing && <span class="muted small aside">{ruleText(line)}</span>}
        {reply?.rationale && (
          <span class="muted small aside">
            Why: <Quoted>{reply.rationale}</Quoted>
          </span>
        )}
      </li>
    );
  };
  return (
    <>
      <h2>{overviewTitle(overview)}</h2>
      <ul class="recaps">{overview.lines.map(item)}</ul>
      <Footer>
        {overview.left > 0 && <p class="muted small">{leftText(overview)}</p>}
        <div class="actions">
          <Button primary lead decides onClick={() => screen.acceptRemaining()}>
            {`Accept ${overview.answers.length}`}
          </Button>
          <Button onClick={() => screen.showOverview(false)}>Cancel</Button>
        </div>
      </Footer>
    </>
  );
}
