import type { VNode } from 'preact';
import type { ConflictView, SideView } from '../../src/protocol/conflict';
import { Icon } from '../components/Icon';
import { LinkButton } from '../components/links';
import { Text } from '../components/Text';
import { Button } from '../components/toolkit';
import { screen } from './host';

function Side({ side, onKeep }: { side: SideView; onKeep?: () => void }): VNode {
  const { from, question, outcome, rationale, byline, action } = side;
  return (
    <div class="side" role="group" aria-label={from ? `${from}: ${outcome}` : outcome}>
      {from && (
        <p class="small muted with-icon">
          <Icon name="git-branch" />
          <bdi>{from}</bdi>
        </p>
      )}
      {question && (
        <p dir="auto">
          <Text>{question}</Text>
        </p>
      )}
      <p class="side-outcome" dir="auto">
        <Text>{outcome}</Text>
      </p>
      {rationale && (
        <p dir="auto">
          <Text>{rationale}</Text>
        </p>
      )}
      {byline && <p class="muted small">{byline}</p>}
      {action && onKeep && (
        <Button decides onClick={onKeep}>
          {action}
        </Button>
      )}
    </div>
  );
}

/** The first is open, and the next opens once that is settled. */
export function Conflicts({ conflicts, trusted }: { conflicts: ConflictView[]; trusted: boolean }): VNode {
  const conflict = ({ key, shown, question, explanation, sides }: ConflictView, index: number): VNode => (
    <details key={key} class="conflict" open={index === 0}>
      <summary dir="auto">
        <Text>{question}</Text>
      </summary>
      <p class="small muted">{explanation}</p>
      <div class="sides">
        {sides.map((each, side) => (
          <Side
            key={side}
            side={each}
            onKeep={trusted ? () => screen.write({ type: 'settleConflict', key, shown, side }) : undefined}
          />
        ))}
      </div>
      <p class="small">
        <LinkButton onClick={() => screen.tell({ type: 'openProblem', key })}>Open the file</LinkButton>
      </p>
    </details>
  );
  const heading = conflicts.length === 1 ? 'Merge conflict' : `${conflicts.length} merge conflicts`;
  return (
    <section class="conflicts" aria-label={heading}>
      <h1 class="with-icon">
        <Icon name="git-merge" />
        {heading}
      </h1>
      {conflicts.map(conflict)}
    </section>
  );
}
