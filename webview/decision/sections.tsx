import type { ComponentChildren, VNode } from 'preact';
import type { DecisionView, LineageNotice, PastOption } from '../../src/protocol/decision';
import type { RemarkView } from '../../src/protocol/panel';
import { Callout } from '../components/blocks';
import { Icon } from '../components/Icon';
import { Link } from '../components/links';
import { Markdown } from '../components/Markdown';
import { OptionText } from '../components/OptionText';
import { Remark } from '../components/Remark';
import { Quoted, Text } from '../components/Text';
import { FileName, Files } from './Files';
import { host, openFile } from './host';

export function Lineage({ notice: { tone, icon, text, other, missing } }: { notice: LineageNotice }): VNode {
  return (
    <div class="notice">
      <Callout icon={icon} tone={tone}>
        {text}{' '}
        {other && (
          <Link onClick={() => host.postMessage({ type: 'openDecision', id: other.id })}>
            <Quoted>{other.label}</Quoted>
          </Link>
        )}
        {other?.branch && (
          <>
            {' '}
            on <bdi>{other.branch}</bdi>
          </>
        )}
        {other?.at && <span class="muted"> · {other.at}</span>}
        {missing !== undefined && (
          <>
            <code>{missing}</code>, which is missing from this project.
          </>
        )}
      </Callout>
    </div>
  );
}

export function Options({ view: { options, reason, advice } }: { view: DecisionView }): VNode {
  const item = ({ option, chosen, typed, file, place, previewHtml }: PastOption, index: number): VNode => {
    const tags = (
      <>
        {chosen && <span class="tag strong">Chosen</span>} {typed && <span class="tag">Typed</span>}
      </>
    );
    return (
      <li key={option.key} class={`with-icon ${chosen ? 'chosen' : ''}`}>
        {place ? <span class="place">{place}.</span> : <Icon name={chosen ? 'pass-filled' : 'circle-large'} />}
        <div>
          <OptionText id={`option-${index}`} option={option} tags={tags}>
            {option.recommended && reason && <Text>{`Why it was recommended: ${reason}`}</Text>}
          </OptionText>
          {file && <FileName file={file} />}
          {previewHtml && <Markdown html={previewHtml} onOpenFile={openFile} />}
        </div>
      </li>
    );
  };
  return (
    <>
      {options.length > 0 && <ul class="options">{options.map(item)}</ul>}
      {advice && (
        <p class="muted prose">
          Recommendation: <Text>{advice}</Text>
        </p>
      )}
    </>
  );
}

function Byline({ by, at }: { by: string; at?: string }): VNode {
  return (
    <>
      <bdi>{by}</bdi>
      {at && ` · ${at}`}
    </>
  );
}

export function Discussion({ remarks }: { remarks: RemarkView[] }): VNode {
  return (
    <ul class="remarks">
      {remarks.map((remark, index) => (
        <Remark key={index} remark={remark} byline={<Byline by={remark.by} at={remark.at} />} onOpenFile={openFile} />
      ))}
    </ul>
  );
}

export function Commit({ commit }: Pick<DecisionView, 'commit'>): VNode {
  if (typeof commit === 'string') return <p class="muted prose">{commit}</p>;
  return (
    <>
      <p>
        <code>{commit.hash}</code> <bdi>{commit.subject}</bdi>
      </p>
      <p class="muted small">
        <Byline by={commit.author} at={commit.at} />
      </p>
      {commit.files.total > 0 && <Files list={commit.files} />}
      {commit.remark && <p class="muted">{commit.remark}</p>}
    </>
  );
}

export function Details({ view: { id, asked, branch, list, task, files, category } }: { view: DecisionView }): VNode {
  const row = (name: string, value: ComponentChildren): ComponentChildren =>
    value && [<dt>{name}</dt>, <dd>{value}</dd>];
  return (
    <dl>
      {row('Asked', asked)}
      {row('Branch', branch)}
      {row('List', list && <Text>{list}</Text>)}
      {row('Task', task && <Text>{task}</Text>)}
      {row('Files', files.total > 0 && <Files list={files} />)}
      {row('Category', category)}
      {row('Id', <code>{id}</code>)}
    </dl>
  );
}
