// What hooks do once they have something to do. It is a bundle, so that a hook need not load the command line's parser.
import { namedSession } from '../../operations/asker';
import type { Caller } from '../../operations/operation';
import { Store } from '../../store/store';
import type { JsonObject } from '../../util/json';
import { textOf } from '../../util/lenient';
import { WAKE_JOBS } from '../wake/wakeJobs';
import { holdDialog, joinDialog } from './askInPanel';
import { answerBlock } from './clarifyBlock';
import { guardEdits } from './guard';
import type { HookCall, Job } from './job';
import { isOwnJob } from './levels';
import { bringNews } from './news';
import { recordDialog } from './recordDialog';

export { buildDecisions, buildMoves } from '../recall/build';

const JOBS: Record<Job, (call: HookCall, caller: Caller) => Promise<JsonObject | undefined>> = {
  ...WAKE_JOBS,
  news: bringNews,
  guard: guardEdits,
  hold: holdDialog,
  join: joinDialog,
  record: recordDialog,
  clarify: answerBlock,
};

export async function runJob(job: Job, call: HookCall): Promise<JsonObject | undefined> {
  if (!isOwnJob(job, call)) return undefined;
  const { root, host, event, waitSeconds } = call;
  const session = namedSession(textOf(event.session_id), 'hook');
  return JOBS[job](call, { store: new Store(root), via: 'agent', askedBy: host.name, session, waitSeconds });
}
