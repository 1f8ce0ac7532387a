import { describe, expect, test } from 'vitest';
import { stateOfPacket } from '../../src/core/list';
import { wordingOf } from '../../src/core/question';
import { readPacket } from '../../src/core/readPacket';
import { keyOf, mostUrgentFirst, needsUser, type InboxList } from '../../src/inbox/list';
import { initialState, nextState, type InboxEvent, type InboxState } from '../../src/inbox/state';

const ROOT = '/project';
const EMPTY = { picks: [], typing: false, text: '', rationale: '', discussing: false, note: '' };

/** Each letter is a topic: lower case while it is open, and upper case once it is answered. */
function list(name: string, letters: string, { title = 'Which?', waiting = false, offer = '' } = {}): InboxList {
  const topics = [...letters].map((letter) => {
    const id = letter.toLowerCase();
    const decisionId = `D-${name}${letter.toUpperCase()}`;
    const raw = { title, options: ['yes', 'no'], chosen: 'yes', resolved_by: { via: 'cli' } };
    const packet = readPacket(raw, id === letter ? 'pending' : 'resolved', `${decisionId}.json`, []);
    return { id, decisionId, wording: wordingOf(packet), packet, state: stateOfPacket(packet) };
  });
  const offers = offer ? [{ topic: offer, picks: ['no'] }] : [];
  return {
    key: keyOf(ROOT, `L-${name}`),
    project: { name: 'project', root: ROOT } as any,
    record: { id: `L-${name}`, askedAt: `2026-01-0${name}`, topics, delivered: [], notes: [], offers },
    topics,
    waiter: waiting ? { list: `L-${name}` } : undefined,
  };
}

class Machine {
  constructor(public state: InboxState = initialState()) {}

  apply(event: InboxEvent) {
    // A rule that changed its input would throw.
    this.state = nextState(Object.freeze(this.state), event);
    return this;
  }

  reading(lists: InboxList[]) {
    return {
      queue: lists.filter(needsUser).sort(mostUrgentFirst),
      inHand: lists.find(({ key }) => key === this.state.cursor?.key),
    };
  }

  sees(...lists: InboxList[]) {
    return this.apply({ type: 'looked', reading: this.reading(lists), visible: true });
  }

  seesWhileHidden(...lists: InboxList[]) {
    return this.apply({ type: 'looked', reading: this.reading(lists), visible: false });
  }

  after(type: 'dealtWith' | 'continued' | 'handedBack' | 'wrote', ...lists: InboxList[]) {
    return this.apply({ type, reading: this.reading(lists) });
  }

  drafts(decisionId: string, fields: object) {
    return this.apply({ type: 'drafted', drafts: { [keyOf(ROOT, decisionId)]: { ...EMPTY, ...fields } } });
  }

  step(by: number) {
    return this.apply({ type: 'step', by });
  }

  /** The list's name and the topic. */
  get at() {
    const { inHand, cursor } = this.state;
    return inHand ? `${inHand.record.id.slice(2)} ${cursor?.topic ?? 'summary'}` : 'nothing';
  }
}

const showing = (...lists: InboxList[]) => new Machine().sees(...lists);
const reloadedAt = (name: string, topic?: string) =>
  new Machine(initialState({ key: keyOf(ROOT, `L-${name}`), topic }));

describe('at the start', () => {
  test('the list whose agent waits comes before an older one, at its first open topic', () => {
    expect(showing(list('1', 'ab'), list('2', 'Ab', { waiting: true })).at).toBe('2 b');
  });

  test('a reload returns to the same topic, unless it has been answered meanwhile', () => {
    expect(reloadedAt('2', 'b').sees(list('1', 'a'), list('2', 'abc')).at).toBe('2 b');
    expect(reloadedAt('2', 'b').sees(list('1', 'a'), list('2', 'ABc')).at).toBe('2 c');
    expect(reloadedAt('2', 'b').sees(list('1', 'a'), list('2', 'ABC')).at).toBe('1 a');
    expect(reloadedAt('2').sees(list('2', 'ABC')).at).toBe('nothing');
  });

  test('a reload returns to the summary of a collected list until its answers are copied', () => {
    const done = list('2', 'AB');
    const collected = (finished: boolean) => ({ ...done, record: { ...done.record, origin: 'collect', finished } });
    expect(reloadedAt('2').seesWhileHidden(list('1', 'a'), collected(false)).at).toBe('2 summary');
    expect(reloadedAt('2').sees(collected(true)).at).toBe('nothing');
  });
});

describe('after the user has dealt with a topic', () => {
  test('the next open one shows, then any that was passed over, then the summary', () => {
    const inbox = showing(list('1', 'abc'), list('2', 'a')).step(1);
    expect(inbox.after('dealtWith', list('1', 'aBc'), list('2', 'a')).at).toBe('1 c');
    expect(inbox.after('dealtWith', list('1', 'aBC'), list('2', 'a')).at).toBe('1 a');
    expect(inbox.after('dealtWith', list('1', 'ABC'), list('2', 'a')).at).toBe('1 summary');
    expect(inbox.sees(list('1', 'ABC'), list('2', 'a')).at).toBe('1 summary');
    expect(inbox.apply({ type: 'next' }).at).toBe('2 a');
  });

  test('a lone question gives way to the next in the queue, and has a summary only as the last', () => {
    const inbox = showing(list('1', 'a'), list('2', 'a'));
    expect(inbox.after('dealtWith', list('1', 'A'), list('2', 'a')).at).toBe('2 a');
    expect(inbox.after('dealtWith', list('1', 'A'), list('2', 'A')).at).toBe('2 summary');
    expect(inbox.apply({ type: 'next' }).at).toBe('nothing');
  });

  test('Continue goes to the first open topic, and is remembered for that list alone', () => {
    const lists = [list('1', 'abc'), list('2', 'a')];
    const inbox = showing(...lists)
      .step(1)
      .after('continued', ...lists);
    expect([inbox.at, inbox.step(1).state.cursor?.continued]).toEqual(['1 a', true]);
    expect(inbox.apply({ type: 'show', list: lists[1] }).state.cursor?.continued).toBeUndefined();
  });

  test('a list that was handed back leaves the hand, though its topics are open', () => {
    const given = list('1', 'ab');
    const handedBack = { ...given, record: { ...given.record, handedBack: true } };
    expect(showing(given, list('2', 'a')).after('handedBack', handedBack, list('2', 'a')).at).toBe('2 a');
  });
});

describe('Left and Right', () => {
  test('stop at the ends of an open list', () => {
    const inbox = showing(list('1', 'ab'), list('2', 'a'));
    expect([-1, 1, 1, -1].map((by) => inbox.step(by).at)).toEqual(['1 a', '1 b', '1 b', '1 a']);
  });

  test('reach the summary of a finished one', () => {
    const inbox = showing(list('1', 'Ab')).after('dealtWith', list('1', 'AB'));
    expect([-1, -1, 1, 1, 1].map((by) => inbox.step(by).at)).toEqual(['1 b', '1 a', '1 b', '1 summary', '1 summary']);
  });

  test('go through the queue from a lone question', () => {
    const inbox = showing(list('1', 'a'), list('2', 'a'));
    expect([1, 1, -1, -1].map((by) => inbox.step(by).at)).toEqual(['2 a', '2 a', '1 a', '1 a']);
  });
});

describe('when somebody else writes', () => {
  const urgent = list('2', 'a', { waiting: true });

  test('an arrival leaves the open list in hand', () => {
    expect(showing(list('1', 'ab')).step(1).sees(list('1', 'ab'), urgent).at).toBe('1 b');
  });

  test('an arrival leaves a hidden list in hand, unless the user has never seen it', () => {
    expect(showing(list('1', 'ab')).seesWhileHidden(list('1', 'ab'), urgent).at).toBe('1 a');
    const unseen = () => new Machine().seesWhileHidden(list('1', 'ab'));
    expect(unseen().seesWhileHidden(list('1', 'ab'), urgent).at).toBe('2 a');
    expect(unseen().sees(list('1', 'ab')).seesWhileHidden(list('1', 'ab'), urgent).at).toBe('1 a');
  });

  test("an arrival leaves the user's summary on screen, but not one that somebody else brought about", () => {
    const done = list('1', 'AB');
    const inbox = showing(list('1', 'Ab')).after('dealtWith', done);
    expect(inbox.sees(done, urgent).at).toBe('1 summary');
    expect(inbox.seesWhileHidden(done, urgent).at).toBe('2 a');
    expect(showing(list('1', 'Ab')).sees(done).sees(done).sees(done, urgent).at).toBe('2 a');
  });

  test("an arrival replaces a lone question's receipt", () => {
    expect(showing(list('1', 'a')).after('dealtWith', list('1', 'A')).sees(list('1', 'A'), urgent).at).toBe('2 a');
  });

  test('a topic that is answered elsewhere gives way to the next, with a word', () => {
    const inbox = showing(list('1', 'ab')).sees(list('1', 'Ab'));
    expect([inbox.at, inbox.state.notice?.text]).toEqual(['1 b', 'Which? Answered at a terminal: yes']);
  });

  test.each(['text', 'rationale', 'note'])('someone who is writing a %s stays with it, whatever arrives', (field) => {
    const inbox = showing(list('1', 'a')).drafts('D-1A', { [field]: 'We need' });
    expect(inbox.sees(list('1', 'A'), urgent).at).toBe('1 a');
    expect(inbox.state.notice?.text).toContain('Answered at a terminal');
    expect(inbox.sees(list('1', 'A'), urgent, list('3', 'a')).at).toBe('1 a');
  });

  test('someone who is changing an answer stays with it', () => {
    const done = list('1', 'AB');
    const inbox = showing().apply({ type: 'show', list: done, topic: 'a', changing: true });
    expect(inbox.sees(done, urgent).state.cursor).toMatchObject({ key: done.key, topic: 'a', changing: true });
  });

  test('a rewording keeps the topic in hand, and says so', () => {
    const inbox = showing(list('1', 'ab')).sees(list('1', 'ab'));
    expect(inbox.state.notice).toBeUndefined();
    inbox.sees(list('1', 'ab', { title: 'Which one?' }));
    expect([inbox.at, inbox.state.notice?.text]).toEqual(['1 a', expect.stringContaining('reworded')]);
  });

  test('a different answer from the agent brings its topic up, but not over typed text', () => {
    const offered = list('1', 'Ab', { offer: 'a' });
    expect(showing(list('1', 'Ab')).sees(offered).at).toBe('1 a');
    expect(showing(list('1', 'Ab')).drafts('D-1B', { text: 'x' }).sees(offered).at).toBe('1 b');
  });

  test('a topic that joins a finished list replaces its summary', () => {
    expect(showing(list('1', 'Ab')).after('dealtWith', list('1', 'AB')).sees(list('1', 'ABc')).at).toBe('1 c');
  });

  test('a list that has gone takes its notice with it', () => {
    const inbox = showing(list('1', 'a')).apply({ type: 'told', notice: { tone: 'error', text: 'Not saved' } });
    expect([inbox.sees().at, inbox.state.notice]).toEqual(['nothing', undefined]);
  });
});
