const PAUSE_MS = 300;

/** Repeats a costly refresh after a burst of changes, one at a time, so that it never competes with typing. */
export class Refresher {
  private timer: NodeJS.Timeout | undefined;
  private last: Promise<void> = Promise.resolve();

  constructor(
    private readonly refresh: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  request(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.last = this.last.then(this.refresh).catch(this.onError);
    }, PAUSE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }
}
