import type { VNode } from 'preact';
import { isPicked, selectingOwn, selectingRow, writing, type Form } from '../../src/inbox/draft';
import { leadOf, ownDigit } from '../../src/inbox/keys';
import type { OptionView, TopicView } from '../../src/protocol/panel';
import { FileLink } from '../components/links';
import { OptionText } from '../components/OptionText';
import { Quoted } from '../components/Text';
import { TextBox } from '../components/toolkit';
import { focusOn } from './focus';
import { screen } from './host';
import { openFile } from './Question';
import { Ranking } from './Ranking';

interface Props {
  list: string;
  topic: TopicView;
  form: Form;
  disabled: boolean;
}

export function Choices({ list, topic, form, disabled }: Props): VNode {
  const { options, multiSelect, rank } = topic;
  const type = multiSelect || rank ? 'checkbox' : 'radio';
  const lead = leadOf(form, topic);
  // A click, not a change: one on the default makes it the user's choice.
  const select = (row: number) => (): void => screen.edit(selectingRow(form, topic, row));

  const row = (option: OptionView, index: number): VNode => {
    const { key, recommended, file } = option;
    const checked = isPicked(form, topic, key);
    const id = `option-${index}`;
    const wasLastTime = topic.precedents.some(({ picks }) => picks?.includes(key));
    const reason = recommended ? topic.recommendationReason : undefined;
    return (
      <div key={key} class={`option ${checked ? 'checked' : ''}`}>
        <label>
          <input
            id={id}
            type={type}
            name="answer"
            checked={checked}
            data-row={index}
            data-lead={index === lead || undefined}
            aria-labelledby={`${id}-label`}
            aria-describedby={`${id}-details`}
            onClick={select(index)}
          />
          <span class="digit" aria-hidden="true">
            {index < 9 && index + 1}
          </span>
          <OptionText id={id} option={option} tags={wasLastTime && <span class="tag last">Last time</span>}>
            {reason && (
              <>
                Why: <Quoted>{reason}</Quoted>
              </>
            )}
          </OptionText>
        </label>
        {file && (
          <p class="option-file small">
            <FileLink file={file} onOpen={(link) => openFile(list, link)} />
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
      value={form.text}
      disabled={disabled}
      lead={lead === 'own'}
      skipped={options.length > 0 && !form.typing}
      onInput={(text) => screen.edit(writing(form, topic, 'own', text))}
    />
  );
  if (options.length === 0) return ownBox;

  return (
    <fieldset class="choices" aria-labelledby="question" disabled={disabled}>
      {multiSelect && <p class="muted small">Pick one or more.</p>}
      {rank ? <Ranking topic={topic} form={form} disabled={disabled} /> : options.map(row)}
      {topic.allowCustom && (
        <div
          class={`option own ${form.typing ? 'checked' : ''}`}
          onClick={(event) => {
            // A click in the box means the typed answer, so that Enter there never confirms another option.
            if (!disabled && !form.typing && !(event.target instanceof HTMLInputElement))
              screen.edit(selectingOwn(form, topic));
            const unticks = event.target instanceof HTMLInputElement && !event.target.checked;
            if (event.detail > 0 && !unticks) focusOn('#own');
          }}
        >
          <input
            id="own-choice"
            type={type}
            name="answer"
            checked={form.typing}
            aria-label="Your own answer"
            data-row={options.length}
            onClick={select(options.length)}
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
