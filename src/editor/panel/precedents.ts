import type { Packet } from '../../core/packet';
import type { TopicView } from '../../protocol/panel';
import type { Project } from '../projects';
import type { Services } from '../services';

/** They are looked up only once the question is on screen, and not for topics that the user runs past. */
const DELAY_MS = 150;

/** The earlier decisions to show below the open question. */
export class PrecedentLookup {
  private latest: { id: string; found: TopicView['precedents'] } | undefined;

  constructor(
    private readonly services: Pick<Services, 'startupGate' | 'log'>,
    private readonly onFound: () => void,
  ) {}

  foundFor(decisionId: string): TopicView['precedents'] {
    return this.latest?.id === decisionId ? this.latest.found : [];
  }

  start(project: Project, packet: Packet): void {
    if (this.latest?.id === packet.id) return;
    const lookup: PrecedentLookup['latest'] = (this.latest = { id: packet.id, found: [] });
    const find = async (): Promise<void> => {
      await this.services.startupGate.over;
      if (this.latest !== lookup) return;
      const { precedentsFor } = await import('../later');
      lookup.found = await precedentsFor(project.store, packet);
      if (lookup.found.length > 0) this.onFound();
    };
    const report = (error: unknown): void => this.services.log.error('Precedents could not be found:', error);
    setTimeout(() => void find().catch(report), DELAY_MS);
  }
}
