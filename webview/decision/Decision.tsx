import type { ComponentChildren, VNode } from 'preact';
import type { DecisionCommand, DecisionView } from '../../src/protocol/decision';
import type { IconName } from '../../src/protocol/icons';
import { Outcome } from '../components/blocks';
import { Icon } from '../components/Icon';
import { Markdown } from '../components/Markdown';
import { Text } from '../components/Text';
import { host, openFile } from './host';
import { Commit, Details, Discussion, Lineage, Options } from './sections';

function titledSection(heading: string, content: ComponentChildren): ComponentChildren {
  return (
    content && (
      <section>
        <h2>{heading}</h2>
        {content}
      </section>
    )
  );
}

function commandButton(command: DecisionCommand, icon: IconName, label: string): VNode {
  return (
    <button type="button" onClick={() => host.postMessage({ type: 'command', command })}>
      <Icon name={icon} />
      {label}
    </button>
  );
}

function ruleButton(isRule: boolean): VNode {
  return (
    <button type="button" onClick={() => host.postMessage({ type: 'setRule', standing: !isRule })}>
      <Icon name={isRule ? 'archive' : 'law'} />
      {isRule ? 'Retire this rule' : 'Keep as a rule'}
    </button>
  );
}

export function Decision({ view }: { view: DecisionView }): VNode {
  const { title, notices, outcome, contextHtml, options, advice, remarks } = view;
  return (
    <>
      <h1 dir="auto" tabIndex={-1}>
        <Text>{title}</Text>
      </h1>
      {notices.map((notice) => (
        <Lineage key={notice.text + notice.other?.id} notice={notice} />
      ))}
      <Outcome icon={view.answered ? 'pass-filled' : 'circle-slash'} {...outcome} />
      <div class="actions">
        {view.mayChange && commandButton('changeDecision', 'edit', 'Change this decision')}
        {view.standing !== undefined && ruleButton(view.standing)}
        {commandButton('copyDecision', 'copy', 'Copy as Markdown')}
        {view.hasFile && commandButton('openDecisionJson', 'json', 'Open the JSON')}
        {view.mayStage && commandButton('stageDecision', 'add', view.hasFile ? 'Stage' : 'Restore and stage')}
      </div>
      {view.rich && <p class="muted">paqad-ai keeps its own copy of this answer, so it cannot be changed here.</p>}
      {titledSection(
        'Context',
        contextHtml && (
          <div dir="auto">
            <Markdown html={contextHtml} onOpenFile={openFile} />
          </div>
        ),
      )}
      {titledSection('Options', (options.length > 0 || advice) && <Options view={view} />)}
      {titledSection('Discussion', remarks.length > 0 && <Discussion remarks={remarks} />)}
      {titledSection('Commit', <Commit commit={view.commit} />)}
      {titledSection('Details', <Details view={view} />)}
    </>
  );
}

export function Absence({ id, cause }: { id: string; cause: string }): VNode {
  return (
    <>
      <h1 tabIndex={-1}>{id} cannot be shown</h1>
      <p class="prose">{cause}</p>
    </>
  );
}
