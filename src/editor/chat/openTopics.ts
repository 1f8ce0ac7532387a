import type { Packet } from '../../core/packet';
import type { TopicInHand } from '../../inbox/inbox';
import { questionKey, scanOpenAtHome } from '../../store/homes';
import { listIdOf } from '../../store/lists';
import { describeProblem } from '../../store/packets';
import { unreadable } from '../../util/errors';
import type { Project, Projects } from '../projects';

export function topicAt(project: Project, packet: Packet): TopicInHand {
  return { project, listId: listIdOf(packet), packet };
}

/** The open questions of every checkout, each once, and a sentence for each file that could not be read. */
export function openInReach({ all, inReach }: Projects): { topics: TopicInHand[]; warnings: string[] } {
  const topics = new Map<string, TopicInHand>();
  const warnings = new Map<string, string>();
  for (const project of inReach) {
    const warn = (text: string): void => {
      if (!warnings.has(text)) warnings.set(text, all.includes(project) ? text : `${project.name}: ${text}`);
    };
    try {
      const { packets, problems } = scanOpenAtHome(project.store.peek());
      for (const packet of packets) {
        const key = questionKey(packet);
        if (!topics.has(key)) topics.set(key, topicAt(project, packet));
      }
      problems.map(describeProblem).forEach(warn);
    } catch (error) {
      warn(describeProblem({ file: '', cause: unreadable(error) }));
    }
  }
  return { topics: [...topics.values()], warnings: [...warnings.values()] };
}
