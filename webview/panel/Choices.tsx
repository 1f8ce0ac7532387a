import type { VNode } from 'preact';
import { isPicked, ownDigit, withPick } from '../../src/inbox/draft';
import type { OptionView, TopicView } from '../../src/protocol/panel';
import type { Draft } from '../../src/protocol/panelMessages';
import { FileLink } from '../components/links';
import { OptionText } from '../components/OptionText';
import { TextBox } from '../components/toolkit';
import { request } from './host';
import { focusOn } from './keys';

interface Props {
  list: string;
  topic: TopicView;
  draft: Draft;
  disabled: boolean;
  onChange: (draft: Draft) => void;
}

export function Choices({ list, topic, draft, disabled, onChange }: Props): VNode {
  const { options, multiSelect } = topic;
  const type = multiSelect ? 'checkbox' : 'radio';
  const leadIndex = Math.max(
    0,
    options.findIndex(({ key }) => isPicked(draft, topic, key)),
  );

  const row = (option: OptionView, index: number): VNode => {
    const { key, recommended, file } = option;
    const checked = isPicked(draft, topic, key);
    const id = `option-${index}`;
    const reason = recommended ? topic.recommendationReason : undefined;
    return (
      <div key={key} class={`option ${checked ? 'checked' : ''}`}>
        <label>
          <input
            id={id}
            type={type}
            name="answer"
            checked={checked}
            data-lead={(index === leadIndex && !draft.typing) || undefined}
            aria-labelledby={`${id}-label`}
            aria-describedby={`${id}-details`}
            onChange={() => onChange(withPick(draft, topic, key))}
          />
          <span class="digit" aria-hidden="true">
            {index < 9 && index + 1}
          </span>
          <OptionText id={id} option={option}>
            {reason && (
              <>
                Why: <bdi>{reason}</bdi>
              </>
            )}
          </OptionText>
        </label>
        {file && (
          <p class="option-file small">
            <FileLink file={file} onOpen={(link) => request({ type: 'openFile', list, link })} />
          </p>
        )}
      </div>
    );
  };

  const ownBox = (
    <TextBox
      id="own"
      name="Your own answer"
      placeholder="Your own answer…"
      value={draft.text}
      disabled={disabled}
      lead={draft.typing}
      onInput={(text) => onChange({ ...draft, text, typing: true })}
    />
  );
  if (options.length === 0) return ownBox;

  return (
    <fieldset class="choices" aria-labelledby="question" disabled={disabled}>
      {multiSelect && <p class="muted small">Pick one or more.</p>}
      {options.map(row)}
      {topic.allowCustom && (
        <div
          class={`option own ${draft.typing ? 'checked' : ''}`}
          onClick={(event) => {
            // A click in the box means the typed answer, so that Enter there never confirms another option.
            if (!disabled && !draft.typing && !(event.target instanceof HTMLInputElement))
              onChange({ ...draft, typing: true });
            if (event.detail > 0) focusOn('#own');
          }}
        >
          <input
            id="own-choice"
            type={type}
            name="answer"
            checked={draft.typing}
            aria-label="Your own answer"
            onChange={() => onChange({ ...draft, typing: !draft.typing })}
          />
          <span class="digit" aria-hidden="true">
            {ownDigit(topic)}
          </span>
          {ownBox}
        </div>
      )}
    </fieldset>
  );
}
