// What the panel's page reports. It is validated like any other input.
import { LIMITS } from '../core/limits';
import {
  flag,
  integer,
  keyword,
  list,
  record,
  text,
  type Accepted,
  type Properties,
  type RecordSchema,
  type Schema,
} from '../util/schema';

function allOf<P extends Properties>(properties: P): RecordSchema<P, keyof P & string> {
  return record(properties, Object.keys(properties));
}

const id = text(undefined, { pattern: '^D-[A-Z0-9_-]{1,64}$' });
const picks = list(text(), undefined, { maxItems: LIMITS.options });

/** What the user has entered on a topic and not yet confirmed. What they have not touched is absent. */
const DRAFT = record({
  picks,
  /** The labels that the picks had when they were made. */
  labels: picks,
  /** The question's wording when the user last selected. */
  wording: text(),
  /** Whether "Your own answer" is selected. Its text is kept either way. */
  typing: flag(),
  text: text(),
  rationale: text(),
  /** Whether to keep the answer as a rule. */
  standing: flag(),
  discussing: flag(),
  note: text(),
});

/** A request about a list names it, so that a page that lags behind cannot act on another one. */
const inList = { list: text() };

const INBOX_REQUESTS = {
  confirm: record(
    {
      ...inList,
      id,
      wording: text(),
      closedAt: text(),
      changing: flag(),
      picks,
      text: text(),
      rationale: text(),
      standing: flag(),
    },
    ['list', 'id', 'wording', 'picks', 'rationale'],
  ),
  /** `shown` stands for the overview's answers. */
  acceptAll: allOf({ ...inList, shown: text() }),
  cancelChange: allOf({ ...inList, id }),
  discuss: allOf({ ...inList, id, note: text() }),
  setAside: allOf({ ...inList, id, wording: text() }),
  offer: allOf({ ...inList, topic: text(), shown: text(), accept: flag() }),
  /** Without `id`, it is for all that the summary shows. */
  putOnRecord: record({ ...inList, id }, ['list']),
  pause: allOf(inList),
  continue: allOf(inList),
  handBack: allOf(inList),
  show: record({ ...inList, topic: text(), changing: flag() }, ['list']),
  step: allOf({ by: integer(undefined, { minimum: -1, maximum: 1 }) }),
  next: record({}),
};

const EDITOR_REQUESTS = {
  openFile: allOf({ ...inList, link: text() }),
  openDecision: allOf({ ...inList, id }),
  openProblem: allOf({ key: text() }),
  settleConflict: allOf({ key: text(), shown: text(), side: integer(undefined, { minimum: 0, maximum: 1 }) }),
  command: record(
    {
      ...inList,
      command: keyword([
        'sample',
        'connectAgent',
        'trust',
        'stage',
        'showRecord',
        'copyHandOver',
        'chatHandOver',
        'copyAnswers',
        'openChanges',
      ]),
    },
    ['command'],
  ),
};

/** `draft` holds the fields that a gesture has changed. */
const EDIT = { edit: allOf({ ...inList, id, draft: DRAFT }) };

function numbered({ properties, required = [] }: Schema): Schema {
  return record<Properties, string>({ serial: integer(), ...properties }, ['serial', ...required]);
}

export const MESSAGE_SCHEMAS: Record<string, Schema> = {
  ready: record({}),
  ...Object.fromEntries(
    Object.entries({ ...INBOX_REQUESTS, ...EDITOR_REQUESTS, ...EDIT }).map(([type, schema]) => [
      type,
      numbered(schema),
    ]),
  ),
};

type OneOf<Schemas> = { [Type in keyof Schemas]: { type: Type } & Accepted<Schemas[Type]> }[keyof Schemas];

export type Draft = Accepted<typeof DRAFT>;
export type InboxRequest = OneOf<typeof INBOX_REQUESTS>;
export type EditorRequest = OneOf<typeof EDITOR_REQUESTS>;
export type PanelRequest = InboxRequest | EditorRequest;
export type PanelCommand = Accepted<typeof EDITOR_REQUESTS.command>['command'];
export type Edit = OneOf<typeof EDIT>;
export type PageMessage = { type: 'ready' } | ((PanelRequest | Edit) & { serial: number });
