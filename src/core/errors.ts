import { CodedError, messageOf } from '../util/errors';
import type { ErrorCode, Failure, Outcome } from './api';

/** A failure with one of the API's codes. Each door translates it once. */
export class DecisionError extends CodedError {
  constructor(
    code: ErrorCode,
    message: string,
    readonly outcome?: Outcome,
  ) {
    super(code, message);
    this.name = 'DecisionError';
  }
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof CodedError)) return { error: { code: 'storage', message: messageOf(error) } };
  const { code, message, outcome } = error as DecisionError;
  return { error: { code: code as ErrorCode, message, ...(outcome && { outcome }) } };
}
