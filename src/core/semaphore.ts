import { DeadlineError } from './deadline.js';

/** Lets a number of callers in at once, first come first served. */
export class Semaphore {
  private readonly waiting = new Set<() => void>();

  constructor(private free: number) {}

  /** Rejects, and leaves the line, when its turn has not come within `waitMs`. */
  async use<T>(waitMs: number, work: () => Promise<T>): Promise<T> {
    if (this.free > 0) this.free--;
    else await this.turn(waitMs);
    try {
      return await work();
    } finally {
      const [next] = this.waiting;
      if (next) next();
      else this.free++;
    }
  }

  private turn(waitMs: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const enter = (): void => {
        this.waiting.delete(enter);
        clearTimeout(timer);
        resolve();
      };
      const giveUp = (): void => {
        this.waiting.delete(enter);
        reject(new DeadlineError('the database stayed busy for too long'));
      };
      const timer = waitMs === Infinity ? undefined : setTimeout(giveUp, Math.max(waitMs, 1));
      this.waiting.add(enter);
    });
  }
}
