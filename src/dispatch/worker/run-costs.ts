import type { Handler } from '../../handlers/handler.js';

const BEAT_MS = 50;
/** Assumed until a run of the handler has ended, so that its first runs do not all start at once. */
const UNKNOWN_MS = 20;
/** The delay may be another's doing, such as a frozen process. */
const MAX_MS = 1000;
/** A timer that is this late shows that the event loop is blocked, and not only busy. */
const BLOCKED_MS = 40;

/** Estimates how long a run of each handler blocks the event loop, from how late a timer fires when runs end. */
export class RunCosts {
  private readonly costs = new Map<Handler, number>();
  private ended: Handler[] = [];
  private running = 0;
  /** Infinity while no timer is set. */
  private beatDueAt = Infinity;
  private wasBlocked = false;

  of(handler: Handler): number {
    return this.costs.get(handler) ?? UNKNOWN_MS;
  }

  /** Whether the event loop has been blocked since the last call. */
  takeBlock(): boolean {
    const { wasBlocked } = this;
    this.wasBlocked = false;
    return wasBlocked;
  }

  /** If runs are blocking the event loop now, how much longer that lasts should all running ones do the same. */
  get blockAheadMs(): number {
    const lateMs = performance.now() - this.beatDueAt;
    return lateMs < BLOCKED_MS || this.ended.length === 0 ? 0 : (lateMs / this.ended.length) * this.running;
  }

  /** `run` must not reject. */
  async watch(handler: Handler, run: () => Promise<void>): Promise<void> {
    this.running++;
    if (this.beatDueAt === Infinity) this.setBeat();
    await run();
    this.running--;
    this.ended.push(handler);
  }

  private setBeat(): void {
    this.beatDueAt = performance.now() + BEAT_MS;
    setTimeout(() => this.measure(performance.now() - this.beatDueAt), BEAT_MS).unref();
  }

  private measure(lateMs: number): void {
    const cost = Math.min(Math.max(lateMs, 0) / this.ended.length, MAX_MS);
    for (const handler of new Set(this.ended)) this.costs.set(handler, cost);
    this.wasBlocked ||= lateMs >= BLOCKED_MS;
    this.ended = [];
    this.beatDueAt = Infinity;
    if (this.running > 0) this.setBeat();
  }
}
