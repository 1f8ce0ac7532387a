import { stripControls } from '../../util/text';
import { escapeHtml } from '../markdown';

/** Markup that is known to be safe. */
export class Html {
  constructor(readonly source: string) {}
}

export type Content = Html | string | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Html) return content.source;
  if (typeof content === 'string') return escapeHtml(stripControls(content));
  return content ? content.map(sourceOf).join('') : '';
}

/** A template in which every string is text, so that no escape can be forgotten. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, at) => part + sourceOf(values[at])).join(''));
}
