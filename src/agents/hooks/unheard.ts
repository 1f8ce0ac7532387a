// What the user has said in a list that its agent will not fetch, having moved on or gone to the terminal.
import type { Feedback } from '../../core/api';
import type { ListState } from '../../core/list';

export function noteLine(question: string, text: string): string {
  return `The user's note on ${JSON.stringify(question)}, which is not an answer: ${JSON.stringify(text)}`;
}

export function noteLines({ topics }: ListState, notes: Feedback[]): string[] {
  return notes.map(({ topic, text }) => noteLine(topics.find(({ id }) => id === topic)?.packet?.title ?? topic, text));
}

export function unheardIn(list: ListState): string[] {
  const { delivered, notes, pause } = list.record;
  const answers = list.topics.flatMap(({ packet }) =>
    packet?.answer && !delivered.includes(packet.id)
      ? `Since the pause, the user's answer to ${JSON.stringify(packet.title)} is ${JSON.stringify(packet.answer.label)}.`
      : [],
  );
  return [...answers, ...noteLines(list, pause?.delivered ? [] : notes)];
}
