// Text beside an icon.
import type { ComponentChildren, VNode } from 'preact';
import { Icon } from './Icon';

interface CalloutProps {
  icon: string;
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
  icon: string;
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
          {text}
        </p>
        {rationale && <p dir="auto">{rationale}</p>}
        {byline && <p class="muted small">{byline}</p>}
      </div>
    </div>
  );
}

/** One remark of a discussion. */
export function Note({ text, byline }: { text: string; byline?: ComponentChildren }): VNode {
  return (
    <div class="with-icon note muted">
      <Icon name="comment" />
      <div>
        {byline ? <p class="small">{byline}</p> : <span class="unseen">Note: </span>}
        <p dir="auto">{text}</p>
      </div>
    </div>
  );
}
