import { AsyncLocalStorage } from 'node:async_hooks';
import type { HandlerTransaction } from './handler-transaction.js';
import type { Level } from './nesting.js';

export interface Scope {
  readonly transaction: HandlerTransaction;
  /** The innermost transaction that the running code belongs to. */
  readonly level: Level;
  /** Inside `context.outsideTransaction`. */
  readonly outside: boolean;
}

interface Frame {
  readonly scope: Scope;
  /** One object for all frames. Once it is collected, no code is left that has a scope. */
  readonly inUse: object;
}

/**
 * Tracks which transaction the running code belongs to, across awaits, timers and callbacks. Before Node 24 that costs
 * time on every promise of the process, so it stops when no code has a scope, and starts again with the next.
 */
export class Scopes {
  private readonly storage = new AsyncLocalStorage<Frame | undefined>();
  private inUse?: WeakRef<object>;
  private readonly collector = new FinalizationRegistry<void>(() => this.inUse?.deref() ?? this.close());

  get current(): Scope | undefined {
    return this.storage.getStore()?.scope;
  }

  /** The running code's scope, unless its statements go to the pool. */
  get joined(): Scope | undefined {
    const scope = this.current;
    return scope?.transaction.takes(scope) ? scope : undefined;
  }

  run<T>(scope: Scope, work: () => T): T {
    return this.storage.run(this.frameOf(scope), work);
  }

  runInNone<T>(work: () => T): T {
    return this.current ? this.storage.run(undefined, work) : work();
  }

  /** Makes the running code, and all that it starts from here on, belong to a nested transaction. */
  enter(transaction: HandlerTransaction, level: Level): void {
    const scope = this.current;
    if (scope?.transaction !== transaction || scope.level.nearestOpen.depth >= level.depth) return;
    this.storage.enterWith(this.frameOf({ ...scope, level }));
  }

  close(): void {
    this.storage.disable();
  }

  private frameOf(scope: Scope): Frame {
    let inUse = this.inUse?.deref();
    if (!inUse) {
      inUse = {};
      this.inUse = new WeakRef(inUse);
      this.collector.register(inUse);
    }
    return { scope, inUse };
  }
}
