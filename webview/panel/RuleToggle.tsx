import type { VNode } from 'preact';
import { showsRule, type Form } from '../../src/inbox/draft';
import type { TopicView } from '../../src/protocol/panel';
import { Quoted } from '../components/Text';
import { returnToForm } from './focus';
import { screen } from './host';
import { RULE_KEY } from './keys';

export function RuleToggle({ topic, form }: { topic: TopicView; form: Form }): VNode | null {
  if (topic.ruleFor === undefined || !showsRule(topic, screen.draft)) return null;
  const toggle = (): void => {
    screen.edit({ standing: !form.standing });
    returnToForm();
  };
  return (
    <label class="rule small" title="Agents are told of a rule in every later session, until you retire it.">
      <input id="rule" type="checkbox" checked={form.standing} aria-keyshortcuts="Alt+R" onClick={toggle} />
      <span>
        Keep as a rule for <Quoted>{topic.ruleFor}</Quoted>
      </span>
      <span class="muted key" aria-hidden="true">
        {RULE_KEY}
      </span>
    </label>
  );
}
