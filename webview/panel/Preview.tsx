import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { rowsOf, type Form } from '../../src/inbox/draft';
import type { TopicView } from '../../src/protocol/panel';
import { Markdown } from '../components/Markdown';
import { Text } from '../components/Text';
import { focusAt } from './focus';
import { openFile } from './Question';

/** Whoever goes through the options by keyboard gets as much of each preview in sight as leaves the option there too. */
function revealBelowFocus(): void {
  const row = document.activeElement;
  if (!row?.matches('[data-row]:focus-visible')) return;
  for (const part of [document.querySelector('.preview'), row.closest('.option')])
    part?.scrollIntoView({ block: 'nearest' });
}

interface Props {
  list: string;
  topic: TopicView;
  form: Form;
  /** The options. */
  children: ComponentChildren;
}

/** Puts the selected option's preview below the options, or beside them where there is room. Of several, the last touched. */
export function WithPreview({ list, topic, form, children }: Props): VNode {
  const { options, previewsHtml, multiSelect, rank } = topic;
  const [touched, setTouched] = useState<string>();
  const [picked] = form.picks;
  const key = (multiSelect || rank ? (touched ?? picked) : (picked ?? touched)) ?? options[0]?.key;
  const index = options.findIndex((option) => option.key === key);
  useLayoutEffect(() => void (touched !== undefined && revealBelowFocus()), [key]);
  if (previewsHtml.length === 0) return <>{children}</>;
  const follow = ({ target }: FocusEvent): void => {
    const row = focusAt(target);
    if (typeof row === 'number') setTouched(rowsOf(form, topic)[row]?.key ?? key);
  };
  const html = previewsHtml[index];
  return (
    <div class="with-preview" onFocusIn={follow}>
      <div>{children}</div>
      <section id="preview" class="preview" aria-labelledby="preview-name">
        <h3 id="preview-name" class="muted small" dir="auto">
          Preview: <Text>{options[index]?.label}</Text>
        </h3>
        {html ? (
          <Markdown key={key} html={html} onOpenFile={(link) => openFile(list, link)} />
        ) : (
          <p class="muted small">This option has none.</p>
        )}
      </section>
    </div>
  );
}
