// What a hook hands back to the agent in place of its dialog's result.
import type { ListAnswer } from '../../core/api';
import { allFeedback, feedbackToReplyTo } from '../../core/listResult';
import { replyCall } from '../../operations/lists/advice';
import type { Files } from '../../store/files';
import { findPacket } from '../../store/packets';
import { compact, type JsonObject } from '../../util/json';
import { answerText, sharesSentence, type DialogQuestion } from '../dialogs/dialog';
import { isNewLead } from './asking';
import type { PanelResult } from './panelWait';
import { answerFromTwin, resolvedLine } from './paqadTwins';
import { answerNotes, answerPhrase, noteLine, questionPhrase } from './sentences';

const PAUSE_ADVICE =
  'Discuss what they raise, then ask whether to continue, in plain text: another call of this tool would withdraw the open questions. ' +
  'If a remark might be an answer, ask whether it is meant as one. ' +
  'Only when they say to continue, call this tool again with exactly the same questions: the answers so far are kept. ' +
  'If the discussion has changed what a question means, reword that question. ' +
  'If they answer in chat instead, pass that to resolve_decision.';

export class DialogReply {
  /** The user's notes, and what the agent needs to know of paqad-ai's packets. */
  readonly remarks: string[];
  private readonly answers: Map<DialogQuestion, ListAnswer> = new Map();

  constructor(
    files: Files,
    private readonly questions: DialogQuestion[],
    private readonly outcome: PanelResult,
    lead: string | undefined,
  ) {
    this.remarks = allFeedback(outcome).map(({ topic, text }) => {
      const about = questions.find((question) => question.topic.id === topic);
      return noteLine(about ? this.nameOf(about) : JSON.stringify(topic), text);
    });
    for (const question of questions) {
      const answer = outcome.answers.find(({ id }) => id === question.topic.id);
      if (!answer) continue;
      const packet = findPacket(files, answer.decisionId)?.value;
      const twin = packet?.collection ? undefined : packet;
      this.answers.set(question, twin ? answerFromTwin(question, twin, answer) : answer);
      if (twin) this.remarks.push(...resolvedLine(twin));
      else if (packet && isNewLead(lead, packet))
        this.remarks.push(
          `The user answered ${this.nameOf(question)} before what you wrote just now. If that changes what it means, the answer does not count: ask again in other words.`,
        );
    }
  }

  /** Claude Code's tool tells the model to go ahead, so its own result can carry nothing short of a full answer. */
  get fillsDialog(): boolean {
    return this.questions.every((question) => this.answers.has(question) && !sharesSentence(question, this.questions));
  }

  /** The tool's input, with the answers where Claude Code's dialog puts them. */
  filledInput(toolInput: unknown): JsonObject {
    const given = [...this.answers];
    const annotations = given.flatMap(([{ text }, answer]) => {
      const notes = answerNotes(answer);
      return notes ? [[text, { notes }] as const] : [];
    });
    return compact({
      ...(toolInput as JsonObject),
      answers: Object.fromEntries(given.map(([question, answer]) => [question.text, answerText(question, answer)])),
      annotations: annotations.length > 0 ? Object.fromEntries(annotations) : undefined,
    });
  }

  /** The reason for refusing the call, which is the only other way to a model. */
  refusal(unheard: string[]): string {
    const standing = this.questions.map((question) => `- ${this.nameOf(question)}: ${this.standing(question)}`);
    const [heading, advice] = this.frame();
    return [`Nothing failed. ${heading}`, ...standing, ...unheard, ...this.remarks, advice].join('\n');
  }

  private frame(): [heading: string, advice: string] {
    const feedback = feedbackToReplyTo(this.outcome);
    const inPanel =
      feedback &&
      `Respond in the panel: call ${replyCall(feedback.decisionId)}, which also brings you the answers. Only if you cannot call it, as in plan mode: `;
    if (this.outcome.paused) return ['The user paused in the Decision Panel.', (inPanel ?? '') + PAUSE_ADVICE];
    return this.answers.size === this.questions.length
      ? ['The user answered in the Decision Panel. In the order asked:', 'Go on with these, and do not ask again.']
      : [
          'Not every question got an answer.',
          'Act on the answers that were given, and on no others. Do not ask the closed questions again.',
        ];
  }

  private standing(question: DialogQuestion): string {
    const answer = this.answers.get(question);
    if (answer) return answerPhrase(answerText(question, answer), answer);
    const open = this.outcome.pending.find(({ id }) => id === question.topic.id);
    return open ? `still open (${open.decisionId})` : 'closed without an answer, which is not consent';
  }

  private nameOf(question: DialogQuestion): string {
    return questionPhrase(question.text, sharesSentence(question, this.questions) ? question.topic.label : undefined);
  }
}
