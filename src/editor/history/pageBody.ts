// A decision as the body of its page.
import type { Option } from '../../core/option';
import type { Packet, Remark } from '../../core/packet';
import { ownContext } from '../../core/question';
import type { ChangedFile, Origin } from '../../review/commits';
import { attribution, closedOn, isChosen, outcomeText } from '../../review/facts';
import { CYCLE_WARNING, type Lineage } from '../../review/lineage';
import { textOf } from '../../util/lenient';
import { splitFileLink } from '../../util/paths';
import { plural } from '../../util/text';
import { renderMarkdown } from '../markdown';
import { Html, markup, type Content } from './html';
import { localTime } from './treeItems';

const FILES_IN_SIGHT = 10;
const MOST_FILES = 300;
const MOST_REMARKS = 200;

const NO_COMMIT = {
  uncommitted: 'Not committed yet.',
  ignored: 'Git is set to ignore this decision, so it will not be committed.',
  'beyond-clone': 'The history of this shallow clone does not reach back to it.',
};

export interface PageModel {
  packet: Packet;
  lineage: Lineage;
  taskTitle?: string;
  mayChange: boolean;
  /** A sentence where git cannot say. Absent while git is being asked. */
  origin?: Origin | string;
  isFile: (path: string) => boolean;
}

function icon(name: string): Html {
  return markup`<span class="codicon codicon-${name}" aria-hidden="true"></span>`;
}

function section(heading: string, content: Content): Html | false {
  return !!content && markup`<section><h2>${heading}</h2>${content}</section>`;
}

function prose(text: string | undefined, style: string = ''): Html | false {
  return !!text && markup`<p class="prose ${style}" dir="auto">${text}</p>`;
}

function facts(rows: [name: string, value: Content][]): Html {
  const row = ([name, value]: [string, Content]): Content => value && markup`<dt>${name}</dt><dd>${value}</dd>`;
  return markup`<dl>${rows.map(row)}</dl>`;
}

function fileLink(link: string, { isFile }: PageModel): Html {
  return isFile(splitFileLink(link).path)
    ? markup`<a class="path" href="#" data-file="${link}">${link}</a>`
    : markup`<span class="path">${link}</span>`;
}

function fileList<T>(files: T[], itemOf: (file: T) => Content): Content {
  const list = (from: number, to: number): Html =>
    markup`<ul>${files.slice(from, to).map((file) => markup`<li>${itemOf(file)}</li>`)}</ul>`;
  const unlisted =
    files.length > MOST_FILES && markup`<p class="muted">and ${String(files.length - MOST_FILES)} more</p>`;
  const folded =
    files.length > FILES_IN_SIGHT &&
    markup`<details><summary>${plural(files.length - FILES_IN_SIGHT, 'more file')}</summary>${list(FILES_IN_SIGHT, MOST_FILES)}${unlisted}</details>`;
  return files.length > 0 && [list(0, FILES_IN_SIGHT), folded];
}

/** A changed decision asks the same question, so its answer is what tells the two apart. */
function decisionLink(other: Packet, from: Packet): Html {
  const text = other.title === from.title ? outcomeText(other) : `${other.title} → ${outcomeText(other)}`;
  const at = localTime(closedOn(other));
  return markup`<a href="#" data-decision="${other.id}"><bdi>${text}</bdi></a>${at && markup` <span class="muted">· ${at}</span>`}`;
}

function notices({ packet, lineage: { replaces, replacedBy, current, inCycle } }: PageModel): Content {
  const notice = (tone: string, symbol: string, content: Html): Html =>
    markup`<div class="notice ${tone}">${icon(symbol)}<p>${content}</p></div>`;
  return [
    inCycle && notice('warning', 'warning', markup`${CYCLE_WARNING}`),
    replacedBy.map((next) => notice('warning', 'history', markup`Replaced by ${decisionLink(next, packet)}`)),
    current && notice('warning', 'arrow-right', markup`What stands now is ${decisionLink(current, packet)}`),
    replaces?.packet && notice('', 'history', markup`Replaces ${decisionLink(replaces.packet, packet)}`),
    replaces &&
      !replaces.packet &&
      notice('', 'warning', markup`Replaces <code>${replaces.id}</code>, which is missing from this project.`),
  ];
}

function outcome({ packet, lineage }: PageModel): Html {
  const stands = packet.answer !== undefined && lineage.replacedBy.length === 0;
  const signature = [attribution(packet), localTime(closedOn(packet))].filter(Boolean).join(' · ');
  return markup`<div class="outcome ${stands ? 'stands' : ''}">${icon(packet.answer ? 'pass-filled' : 'circle-slash')}<div>
    ${prose(outcomeText(packet), 'answer')}${prose(packet.answer?.rationale)}<p class="muted">${signature}</p></div></div>`;
}

function actions({ packet, mayChange }: PageModel): Html {
  const button = (action: string, symbol: string, label: string): Html =>
    markup`<button type="button" data-action="${action}">${icon(symbol)}${label}</button>`;
  return markup`<div class="actions">${[
    mayChange && button('changeDecision', 'edit', 'Change this decision'),
    button('copyDecision', 'copy', 'Copy as Markdown'),
    button('openDecisionJson', 'json', 'Open the JSON'),
  ]}</div>${packet.rich && markup`<p class="muted">paqad-ai keeps its own copy of this answer, so it cannot be changed here.</p>`}`;
}

function evidenceOf({ evidence = {} }: Option, model: PageModel): Content {
  const items = Object.entries(evidence).flatMap(([name, value]) => {
    const text = typeof value === 'object' && value !== null ? JSON.stringify(value) : textOf(value);
    if (text === undefined) return [];
    if (name === 'file') return fileLink(text, model);
    const share = name === 'similarity' && typeof value === 'number' && value <= 1;
    return markup`${name.replaceAll('_', ' ')} ${share ? `${Math.round(value * 100)}%` : text}`;
  });
  return items.length > 0 && markup`<p class="muted">Evidence: ${items.map((item, at) => [at > 0 && ' · ', item])}</p>`;
}

function optionItem(option: Option, chosen: boolean, model: PageModel, tag?: string): Html {
  const { recommendation, recommendationReason } = model.packet;
  const recommended = option.key === recommendation;
  const badge = (text: string, style: string = ''): Html => markup` <span class="badge ${style}">${text}</span>`;
  return markup`<li class="${chosen ? 'chosen' : ''}">${icon(chosen ? 'pass-filled' : 'circle-large')}<div>
    <p><bdi class="label">${option.label}</bdi>${chosen && badge('Chosen', 'strong')}${recommended && badge('Recommended')}${tag && badge(tag)}</p>
    ${[
      prose(option.preview),
      prose(option.description),
      prose(option.tradeOff && `Trade-off: ${option.tradeOff}`, 'muted'),
      evidenceOf(option, model),
      recommended && prose(recommendationReason && `Why it was recommended: ${recommendationReason}`, 'muted'),
    ]}</div></li>`;
}

function options(model: PageModel): Content {
  const { packet } = model;
  const typed = packet.answer?.typed;
  const items = [
    ...packet.options.map((option) => optionItem(option, isChosen(packet, option), model)),
    ...(typed && packet.options.length > 0 ? [optionItem({ key: '', label: typed }, true, model, 'Typed')] : []),
  ];
  const advice = packet.recommendation === undefined && packet.recommendationReason;
  return (
    (items.length > 0 || !!advice) && [
      items.length > 0 && markup`<ul class="options">${items}</ul>`,
      advice && prose(`Recommendation: ${advice}`, 'muted'),
    ]
  );
}

function discussion({ discussion }: Packet): Content {
  const item = ({ by, at, text }: Remark): Html =>
    markup`<li><p class="muted"><bdi>${by}</bdi>${at && ` · ${localTime(at)}`}</p>${prose(text)}</li>`;
  return discussion.length > 0 && markup`<ul class="remarks">${discussion.slice(-MOST_REMARKS).map(item)}</ul>`;
}

function commit(model: PageModel): Content {
  const { origin = 'Asking git…' } = model;
  if (typeof origin === 'string') return prose(origin, 'muted');
  if (origin.state !== 'committed') return prose(NO_COMMIT[origin.state], 'muted');
  const item = ({ path, deleted }: ChangedFile): Content => [
    fileLink(path, model),
    deleted && markup` <span class="muted">deleted</span>`,
  ];
  return markup`<p><code>${origin.commit.hash.slice(0, 7)}</code> <bdi>${origin.commit.subject}</bdi></p>
    <p class="muted"><bdi>${origin.author}</bdi> · ${localTime(origin.at)}</p>
    ${fileList(origin.files, item) || prose('It changed no other files.', 'muted')}`;
}

function details(model: PageModel): Html {
  const { packet, taskTitle } = model;
  const { collection, task } = packet;
  const place = collection && `topic ${collection.position} of ${collection.size}`;
  return facts([
    ['Asked', [packet.askedBy && `by ${packet.askedBy}`, localTime(packet.createdAt)].filter(Boolean).join(' · ')],
    ['List', collection && [collection.title, place].filter(Boolean).join(', ')],
    ['Task', task && (taskTitle && taskTitle !== task ? `${taskTitle} (${task})` : task)],
    ['Files', fileList(packet.files, (file) => fileLink(file, model))],
    ['Category', packet.category],
    ['Id', markup`<code>${packet.id}</code>`],
  ]);
}

export function decisionBody(model: PageModel): string {
  const { packet, isFile } = model;
  const context = ownContext(packet);
  return markup`<h1 dir="auto" tabindex="-1">${packet.title}</h1>${[
    notices(model),
    outcome(model),
    actions(model),
    section(
      'Context',
      context && markup`<div class="context" dir="auto">${new Html(renderMarkdown(context, isFile))}</div>`,
    ),
    section('Options', options(model)),
    section('Discussion', discussion(packet)),
    section('Commit', commit(model)),
    section('Details', details(model)),
  ]}`.source;
}

export function absenceBody(id: string, cause: string): string {
  return markup`<h1 tabindex="-1">${id} cannot be shown</h1>${prose(cause)}`.source;
}
