import { WebhooksConfigError } from '../core/errors.js';
import type { Handler } from '../handlers/handler.js';
import type { NewEvent } from '../inbox/rows/index.js';
import { PollingWorker, type PollingWorkerTools } from './polling-worker.js';
import { QueueRelay } from './queue/queue-relay.js';
import type { WorkQueue } from './queue/work-queue.js';
import { type Plan, withoutRuns } from './worker/run-planner.js';

/** The runs of a larger batch are written after its reply, a few at a time. */
const MAX_EVENTS_WITH_RUNS = 500;

export interface RunDueResult {
  /** The attempts that this process made meanwhile, failed ones too. */
  readonly attempts: number;
  /** False where the time ran out, so that more may be due. */
  readonly finished: boolean;
}

/** Decides where work goes: to this process's worker, through the queue, or nowhere until another process polls. */
export class Dispatcher {
  private relay?: QueueRelay;
  private standing?: PollingWorker;
  /** Set during `runDue` in a process that is no worker. */
  private passing?: PollingWorker | undefined;
  private stopping?: Promise<unknown>;

  constructor(private readonly tools: PollingWorkerTools) {}

  /** Must be called before `start`. */
  useQueue(queue: WorkQueue): void {
    if (this.relay) throw new WebhooksConfigError('imports', 'has two queue modules', 'Keep one of them.');
    this.relay = new QueueRelay(queue, this.tools.log);
  }

  /** Makes this process a worker. */
  async start(handlers: readonly Handler[]): Promise<void> {
    this.standing = await PollingWorker.start(this.tools, handlers, this.relay);
  }

  /** Runs what is due, until `endsAt` at most. In a process that is no worker, calls must not overlap. */
  async runDue(handlers: readonly Handler[], endsAt: number): Promise<RunDueResult> {
    if (this.standing) {
      const before = this.standing.worker.attempts;
      const finished = await this.standing.finishDueWork(endsAt);
      return { attempts: this.standing.worker.attempts - before, finished };
    }
    const passing = (this.passing = await PollingWorker.start(this.tools, handlers));
    // The last part of the time is for the runs that have started.
    const drainMs = Math.min(this.tools.settings.drainMs, (endsAt - performance.now()) / 2);
    let finished: boolean;
    try {
      finished = !this.stopping && (await passing.finishDueWork(endsAt - drainMs));
    } finally {
      // The process lives on, so nobody else would end a run that ignores its signal.
      await passing.stop(drainMs, { abandons: true });
      this.passing = undefined;
    }
    return { attempts: passing.worker.attempts, finished };
  }

  /**
   * Plans events that are about to be stored. A worker without a queue gives them their runs in the same commit.
   * Every plan must end in `dispatch` or `abandon`.
   */
  plan(events: readonly NewEvent[]): Plan<NewEvent> {
    const worker = this.relay || events.length > MAX_EVENTS_WITH_RUNS ? undefined : this.standing?.worker;
    return worker?.plan(events) ?? withoutRuns(events);
  }

  /** Starts the runs of the events that were stored, or tells other workers about them. */
  dispatch({ events, reservation }: Plan<NewEvent>, stored: ReadonlySet<string>): void {
    if (reservation) return this.standing?.worker.startPlanned({ events, reservation }, stored);
    const unrouted = events.flatMap(({ item: { event } }) =>
      event.state === 'new' && stored.has(event.ref) ? event.ref : [],
    );
    if (unrouted.length === 0) return;
    if (this.relay) this.relay.announce(unrouted);
    else this.pollNow();
  }

  abandon(plan: Plan<NewEvent>): void {
    this.standing?.worker.abandon(plan);
  }

  /** Has a worker look at the inbox now, because an operator has made work due. */
  wake(): void {
    if (this.relay) this.relay.askForSweep();
    else this.pollNow();
  }

  /** Has this process's worker, if it has one, look at the inbox now. */
  pollNow(): void {
    this.working?.pollNow();
  }

  /** Keeps the runs that an operator has just discarded from committing. */
  noteDiscard(): void {
    this.working?.worker.noteDiscard();
  }

  /** Calls `emptyInbox` while this process runs no handler. See `Worker.startOver`. */
  startOver(waitMs: number, emptyInbox: () => Promise<void>): Promise<Handler[]> {
    return this.working?.worker.startOver(waitMs, emptyInbox) ?? emptyInbox().then(() => []);
  }

  /** Stops running handlers. Events are still stored afterwards. */
  async stop(): Promise<void> {
    await (this.stopping ??= Promise.resolve(this.working?.stop(this.tools.settings.drainMs)));
  }

  private get working(): PollingWorker | undefined {
    return this.standing ?? this.passing;
  }
}
