import { LIMITS } from '../../core/limits';
import type { PageMessage, PanelCommand } from '../../protocol/panel';
import { flag, list, record, text, type Schema } from '../../util/schema';

const ID: Schema = { type: 'string', pattern: '^D-[A-Z0-9_-]{1,64}$' };
const PICKS = list(text(), undefined, { maxItems: LIMITS.options });
const COMMANDS: PanelCommand[] = [
  'sample',
  'connectAgent',
  'trust',
  'stage',
  'showRecord',
  'copyHandOver',
  'chatHandOver',
];

function all(properties: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return record({ ...properties, ...optional }, Object.keys(properties));
}

function request(properties: Record<string, Schema> = {}, optional: Record<string, Schema> = {}): Schema {
  return all({ serial: { type: 'integer' }, ...properties }, optional);
}

const DRAFT_SCHEMA = all(
  {
    picks: PICKS,
    typing: flag(),
    text: text(),
    rationale: text(),
    discussing: flag(),
    note: text(),
  },
  { labels: PICKS },
);

/** A page is validated like any other input. */
export const MESSAGE_SCHEMAS: Record<PageMessage['type'], Schema> = {
  ready: all({}),
  draft: all({ list: text(), id: ID, draft: DRAFT_SCHEMA }),
  confirm: request(
    { list: text(), id: ID, wording: text(), picks: PICKS, rationale: text() },
    { text: text(), closedAt: text() },
  ),
  acceptAll: request({
    list: text(),
    shown: list(all({ id: ID, wording: text() }), undefined, { maxItems: LIMITS.topics }),
  }),
  discuss: request({ list: text(), id: ID, note: text() }),
  setAside: request({ list: text(), id: ID }),
  offer: request({ list: text(), topic: text(), shown: text(), accept: flag() }),
  pause: request({ list: text() }),
  continue: request({ list: text() }),
  handBack: request({ list: text() }),
  show: request({ list: text() }, { topic: text(), changing: flag() }),
  step: request({ by: { type: 'integer', minimum: -1, maximum: 1 } }),
  next: request(),
  openFile: request({ list: text(), link: text() }),
  openDecision: request({ list: text(), id: ID }),
  openProblem: request({ key: text() }),
  command: request({ command: { type: 'string', enum: COMMANDS } }),
};
