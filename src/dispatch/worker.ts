import { endsWithin } from '../core/deadline.js';
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { Monitor } from '../core/monitor.js';
import type { Settings } from '../core/settings.js';
import { hears } from '../core/subscription.js';
import type { Job } from '../handlers/attempt.js';
import type { Handler } from '../handlers/handler.js';
import { serialKeyOf } from '../handlers/serial-key.js';
import type { AppTransactions } from '../inbox/app-transactions.js';
import { claimDue, claimLost, claimSerialized } from '../inbox/claim-runs.js';
import type { Database } from '../inbox/database.js';
import { loadContents, loadEvents } from '../inbox/load.js';
import type { ClaimedRun, Content, Lease, NewEvent, NewRun, StoredEvent } from '../inbox/records.js';
import { newRef } from '../inbox/ref.js';
import { type RoutedEvent, routeEvents } from '../inbox/route-events.js';
import type { Senders } from '../providers/senders.js';
import { Leases } from './leases.js';
import { Reservation } from './reservation.js';
import { Runner } from './runner.js';
import { Slots } from './slots.js';

const BATCH = 128;
const AFTER_INTERRUPT_MS = 1000;
const FLUSH_MS = 2000;

export interface WorkerTools {
  readonly db: Database;
  readonly handlers: readonly Handler[];
  readonly transactions: AppTransactions | undefined;
  readonly senders: Senders;
  readonly settings: Settings;
  readonly monitor: Monitor;
  readonly log: Log;
  /** A retry will be due after this time. */
  readonly onRetry: (inMs: number) => void;
}

/** What a look at the inbox found. */
export interface Findings {
  readonly due: readonly Handler[];
  readonly unrouted: boolean;
}

type Start = Omit<Job, 'content'> & { readonly content?: Content | undefined };

/** Fills this process's slots with runs: new events as they are committed, and whatever waits in the inbox. */
export class Worker {
  private readonly slots: Slots;
  private readonly leases: Leases;
  private readonly runner: Runner;
  private readonly byName = new Map<string, Handler>();
  /** Handlers that have, or may have, due runs in the inbox. */
  private readonly backlog = new Set<Handler>();
  private claiming?: Handler;
  private unrouted = false;
  private pumping = false;
  private stopping = false;

  constructor(private readonly tools: WorkerTools) {
    const { db, handlers, transactions, settings, log } = tools;
    for (const handler of handlers) for (const name of handler.names) this.byName.set(name, handler);
    this.slots = new Slots(handlers, settings.concurrency, transactions?.capacity ?? 0);
    this.leases = new Leases(db, settings.leaseMs, log);
    const onDue = (handler: Handler, inMs: number): void =>
      inMs > 0 ? tools.onRetry(inMs) : this.take({ due: [handler], unrouted: false });
    this.runner = new Runner({ ...tools, graceMs: settings.graceMs, leases: this.leases, onDue });
  }

  /** Whether it has room for the handler, and is not already working through its backlog. */
  wants(handler: Handler): boolean {
    return !this.backlog.has(handler) && this.claiming !== handler && this.slots.room(handler) > 0;
  }

  /** Works through what was found, as slots come free, until none of it is left. */
  take({ due, unrouted }: Findings): void {
    for (const handler of due) this.backlog.add(handler);
    this.unrouted ||= unrouted;
    this.pump();
  }

  /** Fixes the handlers of new events, and leases the runs that have a slot, in the very commit that stores them. */
  async takeWhileStoring(
    events: readonly NewEvent[],
    store: (planned: readonly NewEvent[], lease: Lease) => Promise<ReadonlySet<string>>,
  ): Promise<ReadonlySet<string>> {
    const reservation = this.reserve();
    const planned = events.map(({ event, content }): NewEvent => {
      if (event.state !== 'new') return { event, content, runs: [] };
      const runs = this.plan(reservation, event, content);
      return { event: { ...event, state: runs.length > 0 ? 'routed' : 'unhandled' }, content, runs };
    });
    try {
      const stored = await store(planned, reservation.lease);
      this.begin(
        reservation,
        planned.filter(({ event }) => stored.has(event.ref)),
      );
      return stored;
    } catch (error) {
      this.abandon(reservation);
      throw error;
    }
  }

  private reserve(): Reservation {
    return new Reservation(this.slots, this.tools.settings.leaseMs);
  }

  /** The runs of an event that this worker is the first to take. Those that get a slot are leased from the start. */
  private plan(reservation: Reservation, event: StoredEvent, content: Content | undefined): NewRun[] {
    const hearing = this.tools.handlers.filter((handler) => hears(handler, event));
    return hearing.map((handler) => {
      const run = { id: newRef(), handler: handler.name, serialKey: null, leased: false };
      if (handler.serializeBy) return { ...run, serialKey: keyOrNull(handler, event, content) };
      const hasBacklog = this.backlog.has(handler) || this.claiming === handler;
      run.leased =
        !this.stopping && reservation.reserve(handler, 1, hasBacklog ? this.slots.backlogShare(handler) : 0) > 0;
      return run;
    });
  }

  /** Starts the planned runs, now that they are committed. Gives whether some had to wait. */
  private begin(reservation: Reservation, events: readonly (RoutedEvent & { content?: Content })[]): boolean {
    const starts: Start[] = [];
    let waiting = false;
    for (const { event, runs, content } of events) {
      for (const planned of runs) {
        const handler = this.byName.get(planned.handler) as Handler;
        if (planned.leased) starts.push({ handler, event, content, run: firstAttempt(planned, event, reservation) });
        else this.backlog.add(handler);
        waiting ||= !planned.leased && !handler.serializeBy;
      }
    }
    // After the replies, which a handler that blocks or crashes must not hold back.
    setImmediate(() => void this.launch(reservation, starts).catch((error: unknown) => this.report(error)));
    return waiting;
  }

  /** The commit failed, or at least its answer did. */
  private abandon(reservation: Reservation): void {
    if (!reservation.isEmpty) this.leases.undo(reservation.lease.token);
    reservation.release();
  }

  /** Takes events that were stored without handlers: the given ones, or the oldest. */
  async route(refs?: readonly string[]): Promise<{ count: number; waiting: boolean }> {
    if (this.stopping) return { count: 0, waiting: false };
    const reservation = this.reserve();
    try {
      const routed = await routeEvents(this.tools.db, {
        refs,
        limit: refs?.length ?? BATCH,
        lease: reservation.lease,
        needsContent: (event) => this.tools.handlers.some((handler) => handler.serializeBy && hears(handler, event)),
        plan: (events, contents) => {
          reservation.release();
          return events.map((event) => ({ event, runs: this.plan(reservation, event, contents.get(event.ref)) }));
        },
      });
      return { count: routed.length, waiting: this.begin(reservation, routed) };
    } catch (error) {
      this.abandon(reservation);
      throw error;
    }
  }

  /** Records the loss of runs whose worker stopped renewing them, which schedules their retries. */
  async reap(): Promise<void> {
    const { db } = this.tools;
    const claim = { names: [...this.byName.keys()], limit: BATCH, lease: this.reserve().lease };
    const lost = await this.withEvents(await claimLost(db, claim, this.leases.heldIds));
    await Promise.all(lost.map((job) => this.runner.recordLoss(job)));
  }

  /** Stops claiming, and gives the running runs `drainMs` to end. Those that still hang keep their lease to its end. */
  async drain(): Promise<void> {
    this.stopping = true;
    const idle = this.slots.whenIdle();
    if (!(await endsWithin(this.tools.settings.drainMs, idle))) {
      this.runner.interruptAll();
      await endsWithin(AFTER_INTERRUPT_MS, idle);
    }
    await endsWithin(FLUSH_MS, this.leases.flushed());
    this.leases.close();
  }

  private pump(): void {
    if (this.pumping || (this.backlog.size === 0 && !this.unrouted)) return;
    this.pumping = true;
    // On the next turn, by when other slots have come free too.
    setImmediate(() => void this.claimWhileThereIsRoom());
  }

  private async claimWhileThereIsRoom(): Promise<void> {
    try {
      while (!this.stopping) {
        // A handler that is served goes to the end of the set, so all take turns.
        const handler = [...this.backlog].find((each) => this.slots.room(each) > 0);
        if (!handler && !this.unrouted) break;
        if (handler) await this.claim(handler);
        if (!this.unrouted) continue;
        this.unrouted = false;
        if ((await this.route()).count === BATCH) this.unrouted = true;
      }
    } catch (error) {
      // The next poll finds the work again.
      this.backlog.clear();
      this.unrouted = false;
      this.report(error);
    }
    this.pumping = false;
  }

  private async claim(handler: Handler): Promise<void> {
    const reservation = this.reserve();
    const limit = Math.min(this.slots.room(handler), BATCH);
    let more = false;
    const accept = (found: number): number => {
      reservation.release();
      const accepted = this.stopping ? 0 : reservation.reserve(handler, found);
      more = accepted < found || (handler.serializeBy ? found > 0 : found === limit);
      return accepted;
    };
    this.backlog.delete(handler);
    this.claiming = handler;
    let starts: Start[];
    try {
      const claimRuns = handler.serializeBy ? claimSerialized : claimDue;
      starts = await this.withEvents(
        await claimRuns(this.tools.db, { names: handler.names, limit, lease: reservation.lease, accept }),
      );
    } catch (error) {
      this.abandon(reservation);
      throw error;
    } finally {
      this.claiming = undefined;
    }
    if (more) this.backlog.add(handler);
    await this.launch(reservation, starts);
  }

  private async withEvents(runs: readonly ClaimedRun[]): Promise<Start[]> {
    const { urgent, tables } = this.tools.db;
    const events = await loadEvents(
      urgent,
      tables,
      runs.map((run) => run.eventRef),
    );
    const byRef = new Map(events.map((event) => [event.ref, event]));
    return runs.flatMap((run) => {
      const event = byRef.get(run.eventRef);
      return event ? { run, event, handler: this.byName.get(run.handler) as Handler } : [];
    });
  }

  private async launch(reservation: Reservation, starts: readonly Start[]): Promise<void> {
    const { bulk, tables } = this.tools.db;
    const unread = starts.filter((start) => !start.content);
    const lost = new Set<Start>();
    let contents: Map<string, Content> | undefined;
    try {
      for (const start of unread) this.leases.hold(start.run, () => lost.add(start));
      if (unread.length > 0)
        contents = await loadContents(
          bulk,
          tables,
          unread.map((start) => start.event),
        );
    } finally {
      const canStart = !this.stopping && (contents !== undefined || unread.length === 0);
      for (const start of starts) {
        const content = start.content ?? contents?.get(start.event.ref);
        if (canStart && content && !lost.has(start)) this.start(reservation, { ...start, content });
        else this.leases.forget(start.run);
      }
      if (canStart) reservation.release();
      else this.abandon(reservation);
    }
    this.pump();
  }

  private start(reservation: Reservation, job: Job): void {
    reservation.handOver(job.handler);
    void this.runner.run(job).then(() => {
      this.slots.free(job.handler, 1);
      this.pump();
    });
  }

  private report(error: unknown): void {
    if (!this.stopping)
      this.tools.log.limited('claim', 'error', `Cannot take work from the inbox: ${messageOf(error)}`);
  }
}

// A key that cannot be made fails the run when it starts, where the error is recorded like any other.
function keyOrNull(handler: Handler, event: StoredEvent, content: Content | undefined): string | null {
  try {
    return content ? serialKeyOf(handler, event, content) : null;
  } catch {
    return null;
  }
}

function firstAttempt({ id, handler }: NewRun, event: StoredEvent, { lease }: Reservation): ClaimedRun {
  return {
    id,
    eventRef: event.ref,
    handler,
    state: 'pending',
    attempts: 1,
    replayedAfter: 0,
    dueAt: undefined,
    lease: lease.token,
    serialKey: null,
    startedAt: Date.now(),
    history: [],
  };
}
