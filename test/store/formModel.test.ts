// Random keys, clicks, arrivals and slow saves, on the real inbox and store behind two pages.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isBox } from '../../src/inbox/keys';
import { scanOpen } from '../../src/store/packets';
import { replyText } from '../../src/inbox/overview';
import { desk } from '../support/desk';
import { inboxOn, type Page } from '../support/inbox';

const OPTIONS = ['w', 'x', 'y', 'z'];
/** A burst presses 2 or 3 and these are never recommended, so a default that slips in is told from a choice. */
const RECOMMENDED = ['w', 'z'];

const ACTS = ['burst', 'burst', 'burst', 'enter', 'pick', 'rationale', 'move', 'preview', 'accept', 'change'] as const;
const EVENTS = ['ask', 'reword', 'recommend', 'answer elsewhere', 'hide'] as const;
/** What happens between two gestures. Most often nothing does, which makes a save slow. */
const MEANWHILE = [
  ...Array(12).fill('nothing'),
  ...Array(4).fill('deliver'),
  ...Array(4).fill('receive'),
  'look',
  ...EVENTS,
];

const STEP = fc.record({
  act: fc.constantFrom(...ACTS),
  page: fc.nat(1),
  rolls: fc.array(fc.noBias(fc.nat(9999)), { minLength: 40, maxLength: 40 }),
});

class Session {
  private readonly at = desk();
  private readonly panel = inboxOn(this.at.store);
  private readonly pages = [this.panel.openPage(), this.panel.openPage()];
  private readonly lists = new Map<string, any>();
  /** By decision: each question, selection and rationale that was on screen at a Confirm. */
  private readonly confirmed = new Map<string, string[]>();
  /** By decision: what the user last selected, as the page then showed it. */
  private readonly chosen = new Map<string, string[]>();
  /** By decision: the question as it read then. */
  private readonly chosenFor = new Map<string, string>();
  private sent: { id: string; question: string; selected: string }[] = [];
  private rolls: number[] = [];
  private count = 0;

  constructor(private readonly reached: Set<string>) {
    for (const page of this.pages) page.onSend = (message) => this.noteScreen(page, message);
  }

  private noteScreen(page: Page, { type, id, draft }: any) {
    const note = (id: string, ...shown: string[]) =>
      this.confirmed.set(id, [...(this.confirmed.get(id) ?? []), shown.join('|')]);
    if (type === 'edit' && (draft.picks || draft.rationale)) {
      this.chosen.set(id, page.selected);
      this.chosenFor.set(id, page.topic!.question);
    }
    if (type === 'acceptAll')
      for (const line of page.screen.overview.lines.filter(({ reply }) => reply)) {
        const [{ id, question }, answer, reply] = [line.row, replyText(line), line.reply!];
        expect([answer]).toEqual(this.chosen.get(id) ?? [expect.toBeOneOf(RECOMMENDED)]);
        expect(this.chosenFor.get(id) ?? question).toBe(question);
        note(id, question, answer, reply.rationale);
        if (this.chosen.has(id)) this.reached.add('a choice accepted in bulk');
      }
    if (type !== 'confirm') return;
    note(id, page.topic!.question, page.selected.join(), page.form.rationale);
    this.sent.push({ id, question: page.topic!.question, selected: page.selected.join() });
  }

  private roll(sides: number) {
    this.rolls.push(this.rolls.shift()!);
    return this.rolls[0] % sides;
  }

  private oneOf<T>(items: readonly T[]) {
    return items[this.roll(items.length)];
  }

  private openPackets() {
    return scanOpen(this.at.store.peek()).packets.sort((a, b) => a.title.localeCompare(b.title));
  }

  private async ask() {
    const decisions = Array.from({ length: this.oneOf([1, 4, 6]) }, (_, index) => ({
      id: `t${index}`,
      problem: `Question ${++this.count}`,
      suggestions: OPTIONS,
      recommendation: this.oneOf(RECOMMENDED),
    }));
    const list = { title: `List ${this.count}`, decisions };
    this.lists.set((await this.at.call('collect_decisions', list)).id, list);
    this.at.passTime(10);
  }

  private async meanwhile(page: Page) {
    const event = this.oneOf(MEANWHILE);
    if (event === 'deliver' && page.outgoing.length > 0) while (page.outgoing.length > 0) await page.deliverOne();
    if (event === 'receive') while (page.incoming.length > 0) page.receiveOne();
    if (event === 'ask') await this.ask();
    if (event === 'hide') this.panel.window.visible = false;
    const listId = page.screen.view?.list?.key.split(' ')[0];
    const packet = this.oneOf(this.openPackets().filter(({ collection }) => collection?.id === listId));
    if (packet && event === 'answer elsewhere') await this.at.call('resolve_decision', { id: packet.id, chosen: 'w' });
    if (packet && (event === 'reword' || event === 'recommend')) {
      const list = this.lists.get(listId!);
      const topic = list.decisions.find(({ id }: any) => id === packet.collection!.topic);
      topic.problem += ` v${++this.count}`;
      if (event === 'recommend') topic.recommendation = RECOMMENDED.find((key) => key !== topic.recommendation);
      await this.at.call('collect_decisions', { ...list, listId });
    }
    // The news may be yet to be read from the disk, on its way to the page, or on screen.
    const reach = event === 'look' || EVENTS.includes(event) ? this.roll(3) : 0;
    if (reach > 0) await this.panel.inbox.refresh();
    while (reach > 1 && page.incoming.length > 0) page.receiveOne();
    this.panel.window.visible = true;
  }

  /** Answers several topics without looking, each by a digit or a word and then Enter. */
  private async burst(page: Page) {
    const meant = Array.from({ length: 1 + this.roll(3) }, () => this.oneOf(['2', '3', 'no', '2 d', '23', '50']));
    this.sent = [];
    let warned = false;
    /** For each answer, the questions that the user could have had in mind as they began it. */
    const inMind: string[][] = [];
    for (const keys of meant) {
      const { topics = [], topic } = page.screen.view?.list ?? {};
      const isAhead = this.sent.length < inMind.length || this.sent.at(-1)?.id === topic?.decisionId;
      inMind.push((isAhead || !topic ? topics : [topic]).map(({ question }) => question));
      for (const key of [...keys, 'Enter']) {
        // On a summary or a closed topic, the user can see that there is nothing to answer.
        warned ||= !page.topic?.editing;
        page.press(key);
        await this.meanwhile(page);
        warned ||= page.screen.hint !== '';
      }
    }
    await this.panel.settle();
    // In order, and none left out before one that counts. In a text box, a digit is text.
    this.sent.forEach(({ question, selected }, index) => {
      expect(inMind[index]).toContain(question);
      if (selected !== OPTIONS[Number(meant[index]) - 1]) expect(selected).toMatch(new RegExp(`${meant[index]}$`));
    });
    if (this.sent.length === 3) this.reached.add('three answers typed ahead');
    if (this.sent.length === meant.length || !page.topic?.editing) return;
    expect(warned || page.screen.hint !== '', 'keys went without a word').toBe(true);
    this.reached.add('keys refused');
  }

  private async act(act: (typeof ACTS)[number], page: Page) {
    const { topics } = page.screen.view!.list!;
    if (act === 'move') return page.show(this.oneOf(topics).id);
    if (act === 'burst') return this.burst(isBox(page.focus) && page.focus !== 'own' ? page.clickOn('page') : page);
    if (act === 'change') {
      const answered = this.oneOf(topics.filter(({ status }) => status === 'answered'));
      if (!answered) return;
      page.show(answered.id, true);
      await this.panel.read();
      expect(
        page.form.text.length > 0 || page.selected.join() === answered.outcome || page.screen.draft.rationale,
      ).toBeTruthy();
      if (!page.topic?.editing) return;
      page.click(this.roll(4));
      this.reached.add('a change');
      return page.press(this.oneOf(['Enter', 'Escape']));
    }
    await this.meanwhile(page);
    if (!page.topic?.editing) return;
    if (act === 'pick') page.click(this.roll(4));
    if (act === 'rationale') page.clickOn('rationale').type('so');
    await this.meanwhile(page);
    if (act === 'enter') page.press('Enter');
    if (act !== 'preview' && act !== 'accept') return;
    page.screen.showOverview(true);
    await this.meanwhile(page);
    if (act === 'accept' && page.screen.accepting) page.screen.acceptRemaining();
    else page.screen.showOverview(false);
  }

  async run({ act, page: index, rolls }: { act: (typeof ACTS)[number]; page: number; rolls: number[] }) {
    const page = this.pages[index];
    this.rolls = [...rolls];
    if (this.openPackets().length === 0) await this.ask();
    await this.panel.read();
    for (const next of ['show', 'next'] as const) {
      const list = page.screen.view?.list;
      if (list && !list.topic?.editing)
        page.screen.go(next === 'show' ? { type: next, list: list.key } : { type: next });
      await this.panel.read();
    }
    await this.act(act, page);
    await this.panel.read();
    this.compare();
  }

  private compare() {
    for (const { id, supersedes, title, options, chosen, rationale = '', resolved_by } of this.at.project.packets(
      'resolved',
    )) {
      if (resolved_by.via !== 'panel') continue;
      const { label } = options.find(({ option_key }: any) => option_key === chosen);
      const shown = [id, supersedes].flatMap((each) => this.confirmed.get(each) ?? []);
      expect(shown).toContain([title, label, rationale].join('|'));
    }
    const [sidebar, tab] = this.pages;
    const open = this.openPackets().find(({ id }) => id === sidebar.topic?.decisionId);
    if (!open) return;
    expect(tab.form).toEqual(sidebar.form);
    expect(sidebar.selected).toEqual(this.chosen.get(open.id) ?? [open.recommendation]);
    if (open.title.includes(' v'))
      this.reached.add(this.chosen.has(open.id) ? 'a choice reworded' : 'a default reworded');
  }
}

test('what is recorded is what was last shown as selected', async () => {
  const reached = new Set<string>();
  await fc.assert(
    fc.asyncProperty(fc.array(STEP, { minLength: 15, maxLength: 25 }), async (steps) => {
      const session = new Session(reached);
      for (const step of steps) await session.run(step);
    }),
    { seed: 1, numRuns: 20, endOnFailure: true },
  );
  expect(reached.size, [...reached].join()).toBe(6);
});
