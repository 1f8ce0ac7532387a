// Keeps each project's open lists, so that a change in one of many checkouts costs the reading of one.
import type { InboxList, Project } from './list';
import { eachOnce } from './queue';

export class QueueReader {
  private lists: Map<Project, InboxList[]> = new Map();
  private readonly stale: Set<Project> = new Set();

  /** `listsOf` gives undefined where a folder cannot be read for the moment. Its questions then stay on screen. */
  constructor(private readonly listsOf: (project: Project) => Promise<InboxList[] | undefined>) {}

  /** Without `projects`, any may have changed. */
  noteChange(projects: Iterable<Project> = this.lists.keys()): void {
    for (const project of projects) this.stale.add(project);
  }

  async read(projects: Project[]): Promise<InboxList[]> {
    const before = this.lists;
    const due = projects.filter((project) => this.stale.has(project) || !before.has(project));
    this.stale.clear();
    this.lists = new Map(projects.map((project) => [project, before.get(project) ?? []]));
    await this.readAgain(due);
    const keys = new Set(this.all().map(({ key }) => key));
    // A list that has left one checkout may now be at home in another.
    if ([...before.values()].flat().some(({ key }) => !keys.has(key)))
      await this.readAgain(projects.filter((project) => !due.includes(project)));
    return eachOnce(this.all());
  }

  private all(): InboxList[] {
    return [...this.lists.values()].flat();
  }

  private async readAgain(projects: Project[]): Promise<void> {
    await Promise.all(
      projects.map(async (project) => {
        const lists = await this.listsOf(project);
        if (lists) this.lists.set(project, lists);
      }),
    );
  }
}
