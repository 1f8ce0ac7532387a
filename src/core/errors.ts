import type { ErrorCode, Failure, Outcome } from './api';

/** The one error that operations throw. Each door translates it once. */
export class DecisionError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly outcome?: Outcome,
  ) {
    super(message);
    this.name = 'DecisionError';
  }

  /** Each bundle has its own copy of this class, and errors pass between bundles. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    if (this !== DecisionError) return super[Symbol.hasInstance](value);
    return value instanceof Error && value.name === 'DecisionError';
  }
}

export function invalid(message: string): DecisionError {
  return new DecisionError('invalid_input', message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A failed read as a problem's cause: a phrase that follows the file's name, with no full stop. */
export function unreadable(error: unknown): string {
  return `cannot be read: ${messageOf(error).replace(/\.$/, '')}`;
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof DecisionError)) return { error: { code: 'storage', message: messageOf(error) } };
  const { code, message, outcome } = error;
  return { error: { code, message, ...(outcome && { outcome }) } };
}
