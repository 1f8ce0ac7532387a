// What shows beside a question and is slower to find, so it is looked for once the question is on screen.
import { precedentsFor } from '../../inbox/precedents';
import { topicInHand, type InboxState } from '../../inbox/state';
import type { TopicView } from '../../protocol/panel';
import { describeProblemAt, readOpenInReach } from '../../store/reach';
import type { Store } from '../../store/store';
import { oneLine } from '../../util/text';

/** Not for topics that the user runs past. */
const PRECEDENTS_DELAY_MS = 150;
/** Long enough for a file caught half-written to be finished. */
const PROBLEMS_DELAY_MS = 700;

export interface AsidesView {
  precedents: TopicView['precedents'];
  /** What is wrong with the files of open questions, which may be missing from the inbox for it. */
  problems: string[];
}

export class Asides {
  private lookup: { id: string; found: AsidesView['precedents'] } | undefined;
  private problems: string[] = [];
  private scan: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: Store,
    private readonly onFound: () => void,
    private readonly logError: (message: string, error: unknown) => void,
  ) {}

  viewFor(state: InboxState): AsidesView {
    const [store, packet] = [state.inHand?.project.store, topicInHand(state)?.packet];
    if (!store || packet?.state !== 'open') this.lookup = undefined;
    else if (this.lookup?.id !== packet.id) {
      const lookup: Asides['lookup'] = (this.lookup = { id: packet.id, found: [] });
      this.later(PRECEDENTS_DELAY_MS, 'Precedents could not be found:', async () => {
        if (this.lookup === lookup) lookup.found = await precedentsFor(store, packet);
        return lookup.found.length > 0;
      });
    }
    return { precedents: this.lookup?.found ?? [], problems: this.problems };
  }

  lookForProblems(): void {
    this.scan ??= this.later(PROBLEMS_DELAY_MS, 'The decision files could not be checked:', async () => {
      this.scan = undefined;
      const before = this.problems.join();
      this.problems = (await readOpenInReach(this.store)).problems.map((problem) =>
        oneLine(describeProblemAt(problem, this.store.root), 400),
      );
      return this.problems.join() !== before;
    });
  }

  /** `find` says whether there is anything new to draw. */
  private later(delay: number, failure: string, find: () => Promise<boolean>): NodeJS.Timeout {
    const run = (): Promise<void> =>
      find().then(
        (found) => void (found && this.onFound()),
        (error: unknown) => this.logError(failure, error),
      );
    return setTimeout(() => void run(), delay).unref();
  }
}
