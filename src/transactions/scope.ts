import { AsyncLocalStorage } from 'node:async_hooks';
import type { HandlerTransaction } from './handler-transaction.js';
import type { Level } from './nesting.js';

/** Tracking stops when it has not been needed for this long, or for twice that at most. */
const IDLE_MS = 1000;

export interface Scope {
  readonly transaction: HandlerTransaction;
  /** The innermost transaction that the running code belongs to. */
  readonly level: Level;
  /** Inside `context.outsideTransaction`. */
  readonly outside: boolean;
}

/**
 * Tracks which transaction the running code belongs to, across awaits, timers and callbacks. Before Node 24 that costs
 * time on every promise of the process, so it stops while no transaction could take or refuse a statement.
 */
export class Scopes {
  private readonly storage = new AsyncLocalStorage<Scope | undefined>();
  private uncommitted = 0;
  /** A failed transaction refuses its code's statements for as long as any such code is left to refer to it. */
  private readonly failed = new FinalizationRegistry<void>(() => this.uncommitted--);
  private idleCheck?: NodeJS.Timeout | undefined;
  private wasNeeded = false;

  get current(): Scope | undefined {
    return this.storage.getStore();
  }

  /** The running code's scope, unless its statements go to the pool. */
  get joined(): Scope | undefined {
    const scope = this.current;
    return scope?.transaction.takes(scope) ? scope : undefined;
  }

  /** Keeps tracking on until `release`. */
  retain(): void {
    this.uncommitted++;
  }

  /** Call it once the transaction has committed or failed. */
  release(transaction: HandlerTransaction): void {
    this.wasNeeded = true;
    if (transaction.isCommitted) this.uncommitted--;
    else this.failed.register(transaction);
  }

  run<T>(scope: Scope, work: () => T): T {
    this.wasNeeded = true;
    // Started while tracking is off, so it holds no scope.
    this.idleCheck ??= setInterval(() => this.stopIfIdle(), IDLE_MS).unref();
    return this.storage.run(scope, work);
  }

  runInNone<T>(work: () => T): T {
    return this.current ? this.storage.run(undefined, work) : work();
  }

  /** Makes the running code, and all that it starts from here on, belong to a nested transaction. */
  enter(transaction: HandlerTransaction, level: Level): void {
    const scope = this.current;
    if (scope?.transaction !== transaction || scope.level.nearestOpen.depth >= level.depth) return;
    this.storage.enterWith({ ...scope, level });
  }

  /** The next `run` starts tracking again. */
  stop(): void {
    clearInterval(this.idleCheck);
    this.idleCheck = undefined;
    this.storage.disable();
  }

  private stopIfIdle(): void {
    if (this.uncommitted === 0 && !this.wasNeeded) this.stop();
    this.wasNeeded = false;
  }
}
