// One place where the inbox is shown, such as the sidebar or a tab. It runs where the user is, and may lag behind the
// inbox, so it sees to it that each gesture counts for what was on screen, in order, or is refused with a word.
import type { InboxView, Shown } from '../protocol/panel';
import type { Draft, Edit, PanelRequest } from '../protocol/panelMessages';
import { answerOf, formOf } from './draft';
import { isAsForeseen, isSurprise, meaningOfEnter, wasKnown } from './expectation';
import { UnreadFailure } from './failure';
import { effectInBox, effectOf, isBox, leadOf, type Digits, type Effect, type Focus, type Key } from './keys';

/** After a question appears unasked, keys count again once the keyboard has been quiet this long. */
export const QUIET_MS = 600;
/** An Enter this soon after another list has come up for an Enter is a bounce of the finger: nobody has read it. */
const DOUBLED_MS = 300;
export const JUST_CHANGED = 'The question has just changed. Read it, then confirm.';
const KEYS_REFUSED = 'The keys that you typed ahead were not used. Check what is selected, then go on.';
const WORDS_LOST = 'What you typed was not used. Check the screen, and press Enter again to go on.';
const NO_FORM = 'What you typed was not used: nothing here takes text.';
const STILL_SAVING = 'Your last step is still being saved.';

/** These record what is on screen, which therefore stands still until they are done. */
const RECORDING = new Set<PanelRequest['type']>(['confirm', 'acceptAll', 'discuss']);

/** These lead to the list's next topic, for which the user may type ahead. */
const WALKING = new Set<PanelRequest['type'] | undefined>(['confirm', 'setAside', 'step']);

export interface Device {
  send(message: (PanelRequest | Edit) & { serial: number }): void;
  draw(): void;
  moveFocus(focus: Focus): void;
  hasFocus(): boolean;
  now(): number;
}

export class Screen<View extends InboxView<Shown>> {
  view: View | undefined;
  /** Why the last gesture did nothing. */
  hint: string = '';
  /** Whether the preview of Accept the Remaining shows. */
  accepting: boolean = false;
  private serial: number = 0;
  /** The edits that `view` does not reflect yet. */
  private edits: (Edit & { serial: number })[] = [];
  /** The latest request that will change what is shown. */
  private awaited: { serial: number; request: PanelRequest; from: View; recording: boolean } | undefined;
  private typedAhead: { key: Key; from: View }[] = [];
  private digits: Digits | undefined;
  private retyped: { id?: string; digits: string } | undefined;
  /** The serials of the requests whose outcome has yet to come. */
  private readonly unanswered: Set<number> = new Set();
  private readonly failure: UnreadFailure = new UnreadFailure();
  /** Typed words were refused, so the Enter that ends them, however late, is not for the default. */
  private lostWords: boolean = false;
  private lastKeyAt: number = -Infinity;
  private lastWasEnter: boolean = false;
  private doubledUntil: number = -Infinity;
  /** While it lasts, each key prolongs it, so that a burst of keys is refused whole. */
  private refusal: { until: number; reason: string; mayWriteOn?: boolean } | undefined;

  constructor(private readonly device: Device) {}

  /** The inbox's draft of the topic on screen, with the edits that are on their way to it. */
  get draft(): Draft {
    const topic = this.view?.list?.topic;
    const own = this.edits.filter(({ id }) => id === topic?.decisionId);
    return own.reduce((draft, edit) => ({ ...draft, ...edit.draft }), topic?.draft ?? {});
  }

  /** Says that a digit which seemed to select has become text, for as long as it is there. */
  get remark(): string {
    const { retyped, draft } = this;
    const stands = retyped?.id === this.view?.list?.topic?.decisionId && draft.typing;
    if (!retyped || !stands || !draft.text?.includes(retyped.digits)) return '';
    return `The ${retyped.digits} that you typed first is part of your own answer.`;
  }

  /** Takes a view that reflects this screen's messages up to `handled`. Returns whether a question appeared unasked. */
  receive(pushed: View, handled: number): boolean {
    const now = this.device.now();
    const view = { ...pushed, notice: this.failure.over(pushed.notice, this.unanswered.delete(handled), now) };
    const { view: before, awaited } = this;
    const [meantBefore, draftBefore] = [before && meaningOfEnter(before, this.accepting), JSON.stringify(this.draft)];
    const done = awaited && awaited.serial <= handled ? awaited : undefined;
    this.view = view;
    this.edits = this.edits.filter(({ serial }) => serial > handled);
    if (done) this.awaited = undefined;
    if (done || view.list?.key !== before?.list?.key || !view.list?.remaining.answers.length) this.accepting = false;

    const meaning = meaningOfEnter(view, this.accepting);
    const changed = meaning !== meantBefore;
    const unasked = meaning !== undefined && (done ? isSurprise(view, done.request, done.from) : changed);
    const walksOn = view.list?.key === done?.from.list?.key && WALKING.has(done?.request.type);
    if (done && meaning !== undefined && !walksOn && this.lastWasEnter) this.doubledUntil = now + DOUBLED_MS;
    if (done || changed || JSON.stringify(this.draft) !== draftBefore) {
      this.digits = undefined;
      if (done || !this.isRefusing(now)) this.hint = '';
    }
    const keyMayFollow = this.device.hasFocus() && (before?.list !== undefined || now - this.lastKeyAt < QUIET_MS);
    const cutShort = changed && !done && now - this.lastKeyAt < QUIET_MS;
    if ((unasked || cutShort) && keyMayFollow) {
      // Someone who is writing goes on with their text, but not in another topic's box.
      const sameTopic = view.list?.topic?.decisionId === before?.list?.topic?.decisionId;
      const mayWriteOn = sameTopic && (!this.isRefusing(now) || this.refusal?.mayWriteOn);
      this.refusal = { until: now + QUIET_MS, reason: JUST_CHANGED, mayWriteOn };
    }
    this.device.draw();
    if (done) this.replay(isAsForeseen(view, done.request, done.from));
    return unasked;
  }

  /** Returns whether the key is dealt with. If not, it is for the text box or the control that has the focus. */
  press(key: Key, focus: Focus): boolean {
    const isEnter = key.name === 'Enter' && key.text === undefined;
    this.lastKeyAt = key.at;
    if (!this.view) return false;
    if (/^(Tab|Arrow)/.test(key.name) && !this.isRefusing(key.at)) this.lostWords = false;
    if (key.repeat && (isEnter || (key.text === ' ' && !isBox(focus)))) return true;
    if (this.refusal && this.isRefusing(key.at)) {
      this.refusal.until = key.at + QUIET_MS;
      if (isEnter || (key.text !== undefined && !(isBox(focus) && this.refusal.mayWriteOn))) {
        this.noteRefused(key);
        this.explain(this.refusal.reason);
        return true;
      }
    }
    if (isEnter && this.lostWords) {
      this.lostWords = false;
      this.explain(WORDS_LOST);
      return true;
    }
    // With no form to take them, a Space among words would press a button, and the rest would answer what comes next.
    const hasForm = this.view.list?.topic?.editing === true && !this.accepting;
    if (!hasForm && !this.awaited && key.text !== undefined && (key.text.trim() !== '' || this.lostWords)) {
      this.noteRefused(key);
      this.refusal = { until: key.at + QUIET_MS, reason: NO_FORM };
      this.explain(NO_FORM);
      return true;
    }
    if (isEnter && key.at < this.doubledUntil) {
      this.explain(JUST_CHANGED);
      return true;
    }
    this.lastWasEnter = isEnter;
    if (!this.awaited) return this.apply(key, focus, false) !== undefined;
    this.typedAhead.push({ key, from: this.view });
    return true;
  }

  /** A click is aimed, so what follows it is meant for what is on screen. */
  noteClick(): void {
    this.refusal = this.digits = undefined;
    this.lostWords = this.lastWasEnter = false;
  }

  explain(reason: string): void {
    this.hint = reason;
    this.device.draw();
  }

  edit(fields: Draft): void {
    const list = this.view?.list;
    if (this.awaited?.recording) return this.explain(STILL_SAVING);
    if (!list?.topic?.editing) return;
    const draft = fields.picks ? { ...fields, wording: list.topic.wording } : fields;
    const edit = { type: 'edit', serial: ++this.serial, list: list.key, id: list.topic.decisionId, draft } as const;
    this.edits.push(edit);
    this.lostWords = false;
    this.digits = undefined;
    this.failure.dropIfShownBy(this.device.now() - QUIET_MS);
    this.device.send(edit);
    this.explain('');
  }

  /** For a request that leaves the screen as it is, such as opening a file. */
  tell(request: PanelRequest): void {
    // Another try has an outcome of its own, however soon it comes.
    this.failure.dropIfShownBy(this.device.now() - (RECORDING.has(request.type) ? 0 : QUIET_MS));
    this.unanswered.add(++this.serial);
    this.device.send({ ...request, serial: this.serial });
  }

  /** For a request that leads elsewhere. Keys wait for its outcome. */
  go(request: PanelRequest): void {
    if (this.typedAhead.length > 0) this.refuseTypedAhead();
    this.start(request);
  }

  /** For a request that writes: a second click must not land on whatever comes next. */
  write(request: PanelRequest): void {
    if (this.awaited) this.explain(STILL_SAVING);
    else this.start(request);
  }

  confirm(): void {
    const list = this.view?.list;
    if (!list?.topic) return;
    const { decisionId: id, wording, closedAt, status } = list.topic;
    const form = formOf(list.topic, this.draft);
    const reply = answerOf(form, list.topic);
    if (typeof reply !== 'string')
      return this.write({
        type: 'confirm',
        list: list.key,
        id,
        wording,
        closedAt,
        changing: status !== 'open',
        ...reply,
      });
    this.explain(reply);
    this.device.moveFocus(leadOf(form, list.topic));
  }

  sendNote(): void {
    const list = this.view?.list;
    const { note = '' } = this.draft;
    if (note.trim() === '') this.explain('Write a note first, or use Pause.');
    else if (list?.topic) this.write({ type: 'discuss', list: list.key, id: list.topic.decisionId, note });
  }

  cancelChange(): void {
    const list = this.view?.list;
    if (list?.topic && list.topic.status !== 'open')
      this.write({ type: 'cancelChange', list: list.key, id: list.topic.decisionId });
  }

  previewRemaining(accepting: boolean): void {
    this.accepting = accepting;
    this.explain('');
  }

  acceptRemaining(): void {
    const list = this.view?.list;
    if (list) this.write({ type: 'acceptAll', list: list.key, shown: list.remaining.digest });
  }

  private start(request: PanelRequest): void {
    if (!this.view) return;
    const recording = RECORDING.has(request.type) || this.awaited?.recording === true;
    this.awaited = { serial: this.serial + 1, request, from: this.view, recording };
    this.tell(request);
  }

  /** Returns where the focus is afterwards, or undefined if the key means nothing here. */
  private apply(key: Key, focus: Focus, replaying: boolean): Focus | undefined {
    const topic = this.view?.list?.topic;
    if (this.accepting) {
      if (key.name !== 'Escape') return undefined;
      this.previewRemaining(false);
      return focus;
    }
    const by = isBox(focus) ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[key.name];
    if (by !== undefined) {
      this.start({ type: 'step', by });
      return focus;
    }
    if (!topic?.editing || this.view?.readOnly) return undefined;
    const situation = { topic, draft: this.draft, focus, digits: this.digits };
    const effect = effectOf(key, situation) ?? (replaying ? effectInBox(key, situation) : undefined);
    this.digits = undefined;
    if (effect) this.carryOut(effect);
    return effect && (effect.focus ?? focus);
  }

  private carryOut({ edit, focus, digits, retyped, action }: Effect): void {
    if (retyped) this.retyped = { id: this.view?.list?.topic?.decisionId, digits: retyped };
    if (edit) this.edit(edit);
    this.digits = digits;
    if (focus !== undefined) this.device.moveFocus(focus);
    if (action === 'confirm') this.confirm();
    else if (action === 'sendNote') this.sendNote();
    else if (action === 'cancel') this.cancelChange();
  }

  private replay(asForeseen: boolean): void {
    const { view } = this;
    const topic = view?.list?.topic;
    let focus: Focus | undefined = topic?.editing ? leadOf(formOf(topic, this.draft), topic) : 'page';
    while (view && this.typedAhead[0] && !this.awaited) {
      const { key, from } = this.typedAhead[0];
      const onlyLooks = /^Arrow(Left|Right)$/.test(key.name) && view.notice?.tone !== 'error';
      const fits = asForeseen && !view.list?.paused && wasKnown(view, from);
      focus = fits || onlyLooks ? this.apply(key, focus, true) : undefined;
      if (focus === undefined) return this.refuseTypedAhead();
      this.typedAhead.shift();
      // The keys after a step that was not foreseen, or a Confirm that lacked an answer, were meant for another topic.
      const wentAstray = this.awaited ? !fits : this.hint !== '';
      if (wentAstray && this.typedAhead.some(({ key: { name } }) => !/^Arrow(Left|Right)$/.test(name)))
        return this.refuseTypedAhead();
    }
  }

  private noteRefused({ name, text = '' }: Key): void {
    this.lostWords = name !== 'Enter' && (this.lostWords || text.trim() !== '');
  }

  private refuseTypedAhead(): void {
    for (const { key } of this.typedAhead) this.noteRefused(key);
    this.typedAhead = [];
    this.refusal = { until: this.device.now() + QUIET_MS, reason: KEYS_REFUSED };
    this.explain(KEYS_REFUSED);
  }

  private isRefusing(now: number): boolean {
    return now < (this.refusal?.until ?? -Infinity);
  }
}
