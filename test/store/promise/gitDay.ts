// A day in three worktrees: agents ask, park, work on tasks and run git, while a user answers and changes.
import { expect } from 'vitest';
import { readQueue } from '../../../src/inbox/queue';
import { changeAnswer, confirmAnswer, setAside } from '../../../src/operations/actions/answers';
import { wordingOf } from '../../../src/core/question';
import { findHome, storesInReach } from '../../../src/store/homes';
import { desk, scratchProject, type Desk } from '../../support/desk';
import { GIT_MOVES, GitMoves } from './gitMoves';

export const AGENT_MOVES = ['ask', 'ask', 'park', 'wait', 'wait', 'news', 'work', 'work', 'work', 'work', 'work'];
export const USER_MOVES = ['answer', 'answer', 'answer', 'answer', 'answer', 'change', 'change', 'change', 'set aside'];
const WORDS = ['Delete the cache?', 'Force-push to main?'];
const TASKS = ['auto-1', 'signed-1', 'auto-2', 'signed-2'];

export interface Step {
  kind: string;
  who: number;
  pick: number;
}

interface Agent extends Desk {
  task?: string;
}

interface Question {
  id: string;
  /** What its asker waits on. */
  list: string;
  asker: Agent;
  kind: 'pending' | 'parked' | 'sign-off';
  words?: string;
  task?: string;
  state: 'open' | 'closed' | 'missing';
  /** Each answer is a text of its own. The last one stands. */
  answers: { id: string; text: string }[];
}

export class GitDay {
  readonly log: string[] = [];
  private readonly project = scratchProject().initGit();
  private readonly window = desk({}, this.project);
  private readonly git: GitMoves;
  private readonly agents: Agent[];
  private readonly questions: Question[] = [];
  private readonly done = new Set<string>();
  private answered = 0;

  constructor(
    /** Git can drop a task that was never committed. */
    private readonly tasksAreCommitted: boolean,
    private readonly reached: Set<string>,
  ) {
    if (!tasksAreCommitted) this.project.commit('Start');
    for (const id of TASKS) this.project.write(`.paqad/decisions/tasks/${id}.json`, { id, auto_ok: id < 'b' });
    if (tasksAreCommitted) this.project.commit('Start');
    this.git = new GitMoves(this.project, this.log);
    this.agents = [this.project, this.git.addWorktree(), this.git.addWorktree()].map((project) => desk({}, project));
  }

  end() {
    this.project.remove();
  }

  async run({ kind, who, pick }: Step) {
    const index = who % this.agents.length;
    const agent = this.agents[index];
    this.log.push(`${USER_MOVES.includes(kind) ? 'user' : index} ${kind}`);
    if (GIT_MOVES.includes(kind)) {
      if (this.git.run(kind, agent.project, pick)) this.reached.add(kind);
      if (kind === 'clean -x') await this.losePending(agent);
    } else if (kind === 'remove' && index > 0) {
      this.git.removeWorktree(agent.project);
      this.agents[index] = desk({}, this.git.addWorktree());
      await this.losePending(agent);
      this.reached.add(kind);
    } else if (USER_MOVES.includes(kind)) await this.decide(kind, agent, pick);
    else if (kind === 'ask') await this.ask(agent, WORDS[pick % 2]);
    else if (kind === 'park') await this.park(agent, WORDS[pick % 2]);
    else if (kind === 'wait') await this.wait(agent, pick);
    else if (kind === 'news') await this.readNews(agent, pick);
    else if (kind === 'work') await this.work(agent, pick);
    const shown = this.inbox().map(({ packet }) => packet.id);
    const open = this.open().map(({ id }) => id);
    expect(shown.sort(), 'the inbox has each open question once').toEqual(open.sort());
  }

  private open() {
    return this.questions.filter(({ state }) => state === 'open');
  }

  private inbox() {
    return storesInReach(this.window.store).flatMap((store) =>
      readQueue({ name: '', root: store.root, store }, store.peek()).flatMap(({ topics }) =>
        topics.flatMap(({ packet }) => (packet?.state === 'open' ? { packet, store } : [])),
      ),
    );
  }

  private note(asked: Omit<Question, 'state' | 'answers'>) {
    const known = this.questions.find(({ id }) => id === asked.id);
    this.log.push(`  ${asked.kind} ${asked.id} ${asked.task ?? ''}`);
    if (!known) return void this.questions.push({ ...asked, state: 'open', answers: [] });
    expect([known.state, known.words], 'the question that a resend was taken for').toEqual(['open', asked.words]);
  }

  private check(text: string, door: string) {
    const question = this.questions.find(({ answers }) => answers.some((answer) => answer.text === text))!;
    expect(text, `the answer that stands, at ${door}`).toBe(question.answers.at(-1)!.text);
    this.reached.add(`${question.answers.length > 1 ? 'changed' : 'answered'} at ${door}`);
    return question;
  }

  private async ask(agent: Agent, words: string) {
    const decisions = [{ id: 'go', problem: words, suggestions: [] }];
    const { id: list, pending, answers, closed } = await agent.call('collect_decisions', { title: 'Go', decisions });
    expect(
      closed.map(({ reason }: any) => reason),
      'a resend asks again',
    ).not.toContain('missing');
    for (const { value, answeredQuestion } of answers) {
      const question = this.check(value, 'a list');
      expect([question.asker === agent, question.words], value).toEqual([true, answeredQuestion ?? words]);
    }
    for (const { decisionId: id } of pending) {
      const known = this.questions.find((question) => question.id === id);
      expect(known?.asker ?? agent, "another asker's question").toBe(agent);
      if (known) known.words = words;
      this.note({ id, list, asker: agent, kind: 'pending', words });
    }
  }

  private async park(agent: Agent, words: string, task?: string) {
    const { id } = await agent.call('ask_decision', { question: words, recommendation: 'No.', task });
    this.note({ id, list: id, asker: agent, kind: 'parked', words, task });
  }

  private async wait(agent: Agent, pick: number) {
    const own = this.questions.filter(
      ({ asker, kind, state }) => asker === agent && kind !== 'sign-off' && state !== 'missing',
    );
    const question = own.at(-1 - (pick % own.length));
    if (!question) return;
    const { answers, pending } = await agent.call('wait_for_decisions', { id: question.list });
    this.log.push(`  ${question.id}`);
    expect(pending.length > 0, 'still waiting').toBe(question.state === 'open');
    expect(answers.map(({ value }: any) => value)).toEqual(question.answers.slice(-1).map(({ text }) => text));
    for (const { value } of answers) this.check(value, 'a list');
  }

  private async losePending(agent: Agent) {
    for (const question of this.open().filter(({ asker, kind }) => asker === agent && kind === 'pending')) {
      question.state = 'missing';
      this.reached.add('missing');
      // A wait that begins only now finds that the list's record has gone too.
      await expect(agent.call('wait_for_decisions', { id: question.list })).rejects.toMatchObject({
        code: 'not_found',
      });
    }
  }

  private async readNews(agent: Agent, pick: number) {
    const { answered } = await agent.call('list_open_decisions');
    const texts = answered.map(({ answer }: any) => answer).filter((text: string) => text.startsWith('Answer'));
    for (const text of texts) this.check(text, 'the news');
    const given = this.questions.filter(({ answers }) => answers.length > 0);
    expect(texts, 'every answer is news').toHaveLength(given.length);
    const old = given[pick % given.length]?.answers[0];
    const refusal = old && (await agent.call('withdraw_decision', { id: old.id }).catch((error) => error));
    if (old) this.check(refusal.outcome.answer, 'a refusal');
  }

  private async work(agent: Agent, pick: number) {
    const { task: id } = agent;
    if (id === undefined) return this.take(agent);
    agent.task = undefined;
    if (pick % 2 === 0) return this.park(agent, WORDS[pick % 4 ? 0 : 1], id);
    const { approvalId, task } = await agent.call('complete_task', { id, summary: 'Done.' }).catch((error) => {
      if (this.tasksAreCommitted || error.code !== 'not_found') throw error;
      return {};
    });
    this.log.push(`  ${id} is ${task?.status}`);
    if (task?.status === 'done') this.done.add(id);
    else if (task) this.note({ id: approvalId, list: approvalId, asker: agent, kind: 'sign-off', task: id });
  }

  private async take(agent: Agent) {
    const busy = [...this.done, ...[...this.agents, ...this.open()].map(({ task }) => task)];
    const free = TASKS.filter((id) => !busy.includes(id));
    const { task } = await agent.call('next_task');
    this.log.push(`  took ${task?.id}`);
    if (!task) return void (this.tasksAreCommitted && expect(free, 'tasks that were held back').toEqual([]));
    expect(free, 'a task that is done, parked or claimed').toContain(task.id);
    agent.task = task.id;
    const texts = task.comments.filter(({ kind }: any) => kind === 'answer').map(({ answer }: any) => answer);
    for (const text of texts) expect(this.check(text, 'a task').task).toBe(task.id);
    expect(texts).toHaveLength(this.questions.filter((each) => each.task === task.id && each.answers.length).length);
  }

  private async decide(kind: string, { store: nearby }: Agent, pick: number) {
    const text = `Answer ${this.answered++}`;
    const candidates = kind === 'change' ? this.questions.filter(({ answers }) => answers.length) : this.open();
    const question = candidates.at(-1 - (pick % candidates.length));
    if (!question) return;
    this.log.push(`  ${question.id} ${text}`);
    if (kind === 'change') {
      const { id } = question.answers.at(-1)!;
      // In the panel, or in the History of a window on any checkout.
      const store = pick % 2 ? findHome(this.window.store, id)! : nearby;
      const { packet } = await changeAnswer({ store, via: 'panel' }, { id, picks: [], text });
      this.log.push(`  now ${packet.id} in ${this.agents.findIndex((each) => each.store.root === store.root)}`);
      return void question.answers.push({ id: packet.id, text });
    }
    const { packet, store } = this.inbox().find((shown) => shown.packet.id === question.id)!;
    const [person, seen] = [
      { store, via: 'panel' as const },
      { id: packet.id, wording: wordingOf(packet) },
    ];
    question.state = 'closed';
    if (kind === 'set aside') return setAside(person, packet.id);
    if (question.kind !== 'sign-off') {
      expect(packet.title).toBe(question.words);
      question.answers.push({ id: packet.id, text });
      return confirmAnswer(person, seen, { picks: [], text });
    }
    const verdict = pick % 3 ? 'approve' : 'send-back';
    if (verdict === 'approve') this.done.add(question.task!);
    this.reached.add(verdict);
    return confirmAnswer(person, seen, { picks: [verdict] });
  }
}
