import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { formOf, moving, rowsOf, type Form } from '../../src/inbox/draft';
import type { IconName } from '../../src/protocol/icons';
import type { OptionView, TopicView } from '../../src/protocol/panel';
import { Icon } from '../components/Icon';
import { OptionText } from '../components/OptionText';
import { Quoted } from '../components/Text';
import { moveFocus } from './focus';
import { screen } from './host';
import { ALT_KEY } from './keys';

/** The options of a ranking. It follows the pointer itself, because the editor takes a webview's drag events. */
export function Ranking({ topic, form, disabled }: { topic: TopicView; form: Form; disabled: boolean }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [dragged, setDragged] = useState<string>();
  const rows = rowsOf(form, topic);

  const move = (key: string, to: number): void => {
    const now = formOf(topic, screen.draft);
    const from = now.picks.indexOf(key);
    if (disabled || to < 0 || to >= rows.length || (to === from && !now.typing)) return;
    screen.edit(moving(now, topic, from, to));
    moveFocus(to);
  };
  const follow = ({ clientY }: PointerEvent): void => {
    const others = [...(box.current?.querySelectorAll('.option:not(.dragged)') ?? [])];
    const above = others
      .map((row) => row.getBoundingClientRect())
      .filter(({ top, height }) => top + height / 2 < clientY);
    if (dragged !== undefined) move(dragged, above.length);
  };
  const grab =
    (key: string, place: number) =>
    (event: PointerEvent): void => {
      if (disabled || event.button !== 0 || (event.target as Element).closest('.nudge')) return;
      screen.noteClick();
      box.current?.setPointerCapture(event.pointerId);
      setDragged(key);
      move(key, place);
    };

  const row = (option: OptionView, place: number): VNode => {
    const { key, recommended } = option;
    const id = `option-${topic.options.indexOf(option)}`;
    const nudge = (by: number, icon: IconName, title: string): VNode => (
      <span class="nudge" title={title} onClick={() => move(key, place + by)}>
        <Icon name={icon} />
      </span>
    );
    return (
      <div
        key={key}
        id={id}
        role="option"
        class={`option ranked ${key === dragged ? 'dragged' : ''}`}
        tabIndex={place === 0 ? 0 : -1}
        data-row={place}
        data-lead={(place === 0 && !form.typing && !form.discussing) || undefined}
        onPointerDown={grab(key, place)}
      >
        <Icon name="gripper" />
        <span class="place">{place + 1}</span>
        <OptionText id={id} option={option}>
          {recommended && topic.recommendationReason && (
            <>
              Why: <Quoted>{topic.recommendationReason}</Quoted>
            </>
          )}
        </OptionText>
        <span class="nudges" aria-hidden="true">
          {nudge(-1, 'chevron-up', 'Move up')}
          {nudge(1, 'chevron-down', 'Move down')}
        </span>
      </div>
    );
  };
  return (
    <>
      <p id="rank-help" class="muted small">
        Best first. Drag a row, or move it with {ALT_KEY}↑ ↓ or a digit.
      </p>
      <div
        ref={box}
        role="listbox"
        class={`ranking ${form.typing ? 'set-aside' : ''}`}
        aria-labelledby="question"
        aria-describedby="rank-help"
        onPointerMove={follow}
        onLostPointerCapture={() => setDragged(undefined)}
      >
        {rows.map(row)}
      </div>
      <p class="unseen" aria-live="polite">
        Order: {rows.map(({ label }) => label).join(', ')}
      </p>
    </>
  );
}
