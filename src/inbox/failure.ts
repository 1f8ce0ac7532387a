import type { Notice } from '../protocol/panel';

/** The inbox drops an error at the next step, which the user may have taken before they could read it. */
export class UnreadFailure {
  private kept: { notice: Notice; at: number; outlived?: boolean } | undefined;

  /** The notice to show. `isOutcome` says that the inbox's own is the outcome of one of this screen's requests. */
  over(notice: Notice | undefined, isOutcome: boolean, now: number): Notice | undefined {
    if (notice?.tone === 'error') {
      if (isOutcome) this.kept = { notice, at: now };
      return notice;
    }
    // An error that went without a step of the user's no longer holds.
    this.kept = this.kept && (isOutcome || this.kept.outlived) ? { ...this.kept, outlived: true } : undefined;
    return this.kept?.notice ?? notice;
  }

  dropIfShownBy(time: number): void {
    if (this.kept && this.kept.at <= time) this.kept = undefined;
  }
}
