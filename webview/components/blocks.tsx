// Text beside an icon.
import type { ComponentChildren, VNode } from 'preact';
import type { IconName } from '../../src/protocol/icons';
import { Icon } from './Icon';
import { Text } from './Text';

/** A quiet line about the question or its list. */
export function SideNote({ icon, children }: { icon: IconName; children: ComponentChildren }): VNode {
  return (
    <p class="muted small with-icon">
      <Icon name={icon} />
      <span>{children}</span>
    </p>
  );
}

interface CalloutProps {
  icon: IconName;
  tone?: 'info' | 'warning';
  children: ComponentChildren;
}

export function Callout({ icon, tone = 'info', children }: CalloutProps): VNode {
  return (
    <div class={`callout ${tone}`}>
      <Icon name={icon} />
      <div class="callout-body">{children}</div>
    </div>
  );
}

interface OutcomeProps {
  icon: IconName;
  /** Whether it is an answer that holds. */
  stands: boolean;
  /** The answer, or why there is none. */
  text?: string;
  rationale?: string;
  byline?: string;
}

export function Outcome({ icon, stands, text, rationale, byline }: OutcomeProps): VNode {
  return (
    <div class={`outcome ${stands ? 'answered' : ''}`}>
      <Icon name={icon} />
      <div>
        <p class="answer" dir="auto">
          <Text>{text}</Text>
        </p>
        {rationale && (
          <p dir="auto">
            <Text>{rationale}</Text>
          </p>
        )}
        {byline && <p class="muted small">{byline}</p>}
      </div>
    </div>
  );
}
