/** A failure that was foreseen: its message is for the user, and its code for a program. */
export class CodedError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
    this.name = 'CodedError';
  }
}

export function invalid(message: string): CodedError {
  return new CodedError('invalid_input', message);
}

export function tooLarge(message: string): CodedError {
  return new CodedError('too_large', message);
}

export function messageOf(error: unknown): string {
  // As in a shell that is left in a removed worktree.
  if ((error as NodeJS.ErrnoException | undefined)?.syscall === 'uv_cwd')
    return "The working folder has been removed. Change to the project's, or pass --project-root.";
  return error instanceof Error ? error.message : String(error);
}

export function errnoOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

/** A failed read as a phrase that follows the file's name, with no full stop. */
export function unreadable(error: unknown): string {
  return `cannot be read: ${messageOf(error).replace(/\.$/, '')}`;
}
