import { messageOf, NonRetryableError } from '../core/errors.js';
import type { AppDatabase } from './app-database.js';
import {
  type Fence,
  type Statement,
  TransactionConnection,
  TransactionLost,
} from './connection/transaction-connection.js';
import { type Isolation, isStricter } from './isolation.js';
import { type Level, Nesting, type Witness } from './nesting.js';
import type { Earlier } from './receipts.js';

const COMMITTED_EARLY =
  "A statement committed the handler's transaction before the handler failed, so some of its writes were kept. " +
  'Check them, move that statement into context.outsideTransaction, and replay the run.';
const GUEST_WRITES =
  'A nested transaction was rolled back after code outside it had written, which would have undone those writes ' +
  'unseen. Write through its own manager or query runner, or await the other code before it starts.';

export interface Terms extends Fence {
  /** An earlier attempt may have committed. */
  readonly isRetry?: boolean;
  /** Wraps each wait for a connection or for another attempt, which must not count against a time limit. */
  readonly whileWaiting?: <T>(waiting: Promise<T>) => Promise<T>;
}

/** Which code a statement comes from. */
export interface Caller {
  readonly level: Level;
  /** It is inside `outsideTransaction`. Only on SQLite are its statements taken. */
  readonly outside: boolean;
  /** It comes from a query builder's SELECT. */
  readonly reads?: boolean;
}

/** Returned in place of a result when the caller must use the app's pool, like code outside a handler. */
export const NOT_JOINED = Symbol('not joined');

type NotJoined = typeof NOT_JOINED;

/** The transaction of one attempt, or of one call of `webhooks.once`. It opens at its first statement. */
export class HandlerTransaction {
  readonly nesting = new Nesting();
  /** Set when a receipt shows that the work was done before. The transaction has failed then. */
  earlier?: Earlier;
  private current?: TransactionConnection;
  private askedIsolation?: Isolation;
  private committed = false;
  private failure?: Error;
  private rollingBack?: Promise<Error>;

  constructor(
    readonly app: AppDatabase,
    readonly terms: Terms,
  ) {}

  get isCommitted(): boolean {
    return this.committed;
  }

  get isOpen(): boolean {
    return this.current?.isOpen ?? false;
  }

  /** Whether a receipt was committed, or may have been. */
  get commitSent(): boolean {
    return this.current?.commitSent ?? false;
  }

  private get connection(): TransactionConnection {
    return (this.current ??= new TransactionConnection(this.app, this.terms));
  }

  /** Whether statements of this code belong here, if only to be refused. */
  takes({ outside }: Pick<Caller, 'outside'>): boolean {
    // SQLite has no second connection for `outsideTransaction`.
    return outside ? this.app.dialect.name === 'sqlite' && this.isOpen && !this.failure : !this.committed;
  }

  /**
   * Looks for receipts before the work is called, where there may be some. Throws, and sets `earlier`, if one exists.
   * It tries to write them, because unlike a SELECT that waits for a commit that is on its way.
   */
  async start(): Promise<void> {
    const { once, isRetry } = this.terms;
    if (once || isRetry) await this.open();
    if (once || !isRetry) return;
    // A handler that uses no database must hold no connection.
    await this.connection.rollBack(new Error('The look for a receipt has ended.'));
    this.current = undefined;
  }

  send(caller: Caller, statement: Statement, { guarded }: { guarded: boolean }): Promise<unknown> {
    return this.inTurn(caller, true, async () => {
      if (this.app.transactionDialect.commitsImplicitly?.test(statement[0])) {
        throw new Error(
          "This statement would commit the handler's transaction. Use context.outsideTransaction for it.",
        );
      }
      if (guarded) this.connection.guard(statement);
      if (!this.isOpen) await this.open();
      const result = await this.connection.send(statement);
      if (caller.reads) return result;
      if (caller.outside) this.nesting.top.kept.push(statement);
      else this.nesting.noteWrite(caller.level);
      return result;
    });
  }

  driverConnection(caller: Caller): Promise<unknown> {
    return this.inTurn(caller, true, async () => {
      await this.open();
      return this.connection.driverConnection();
    });
  }

  requireIsolation(caller: Caller, isolation: Isolation): Promise<void | NotJoined> {
    return this.inTurn(caller, true, () => this.raiseIsolation(isolation));
  }

  beginNested(caller: Caller, isolation: Isolation | undefined): Promise<Level | NotJoined> {
    return this.inTurn(caller, true, async () => {
      if (isolation) await this.raiseIsolation(isolation);
      if (!caller.outside) this.nesting.noteWrite(caller.level);
      const level = this.nesting.push(caller.outside);
      this.connection.queue(`SAVEPOINT ${level.savepoint}`);
      return level;
    });
  }

  async commitNested(level: Level, witness: Witness | undefined): Promise<void> {
    await this.inTurn({ level, outside: false }, false, () => {
      const { savepoint, kept, witnesses } = this.nesting.pop();
      this.connection.queue(`RELEASE SAVEPOINT ${savepoint}`);
      const { top } = this.nesting;
      for (const statement of kept) top.kept.push(statement);
      for (const each of witness ? [...witnesses, witness] : witnesses) top.witnesses.push(each);
    });
  }

  /** Does nothing if the whole transaction has failed, which has rolled it back already. */
  async rollBackNested(level: Level): Promise<void> {
    if (this.failure) return;
    await this.inTurn({ level, outside: false }, false, async () => {
      if (level.holdsGuestWrites) throw new TransactionLost(GUEST_WRITES, { cause: new Error(GUEST_WRITES) });
      const { connection, nesting } = this;
      const { savepoint, kept, ofOutsideTransaction } = nesting.pop();
      connection.queue(`ROLLBACK TO SAVEPOINT ${savepoint}`, `RELEASE SAVEPOINT ${savepoint}`);
      if (connection.isUsed) await connection.flush();
      for (const statement of ofOutsideTransaction ? [] : kept) {
        connection.guard(statement);
        await connection.send(statement);
        nesting.top.kept.push(statement);
      }
    });
    await this.tell(level.witnesses, 'AfterTransactionRollback');
  }

  /** Waits for the statements and nested transactions that have begun, even if nobody awaits them. */
  async commit(beforeCommit?: () => Promise<void>): Promise<void> {
    const { root } = this.nesting;
    await this.inTurn({ level: root, outside: false }, false, async () => {
      if (this.isOpen) {
        await beforeCommit?.();
        await this.connection.commit();
      }
      this.committed = true;
    });
    await this.tell(root.witnesses, 'AfterTransactionCommit');
  }

  /** Rolls back at once, and refuses all later statements. Resolves with the error that the attempt should report. */
  fail(reason: Error): Promise<Error> {
    if (this.committed) return Promise.resolve(reason);
    this.failure ??= reason;
    return (this.rollingBack ??= this.rollBack(reason));
  }

  private async rollBack(reason: Error): Promise<Error> {
    const levels = [this.nesting.root, ...this.nesting.popAll()];
    const kept = levels.flatMap((level) => (level.ofOutsideTransaction ? [] : level.kept));
    const committedEarly = await this.current?.rollBack(this.refusal(), kept);
    // Not awaited: a subscriber may wait for code that is waiting for this.
    void this.tell(
      levels.flatMap((level) => level.witnesses),
      'AfterTransactionRollback',
    );
    return committedEarly ? new NonRetryableError(COMMITTED_EARLY, { cause: reason }) : reason;
  }

  private refusal(): Error {
    const { handler = 'webhooks.once' } = this.terms;
    const message =
      `The handler's transaction has ended: ${messageOf(this.failure)}\nThis statement is refused, because its code was ` +
      `started by that attempt of ${handler}. Start timers and queues that outlive a handler outside its transaction.`;
    return new Error(message, { cause: this.failure });
  }

  private async inTurn<T>(caller: Caller, mayBeGuest: boolean, work: () => T | Promise<T>): Promise<T | NotJoined> {
    await this.nesting.takeTurn(caller.level, { mayBeGuest });
    try {
      if (!this.takes(caller)) return NOT_JOINED;
      if (this.failure) throw this.refusal();
      return await work();
    } catch (error) {
      if (!(error instanceof TransactionLost)) throw error;
      void this.fail(error.cause as Error);
      throw error.cause;
    } finally {
      this.nesting.endTurn();
    }
  }

  private async open(): Promise<void> {
    if (this.isOpen) return;
    const { isolation, transactionDialect } = this.app;
    await this.openAt(this.askedIsolation ?? isolation ?? transactionDialect.freshIsolation);
  }

  private async openAt(isolation: Isolation | undefined): Promise<void> {
    if (this.failure) throw this.refusal();
    const opening = this.connection.open(isolation);
    try {
      this.earlier = await (this.terms.whileWaiting?.(opening) ?? opening);
    } catch (error) {
      void this.fail(error as Error);
      throw error;
    }
    if (!this.earlier) return;
    void this.fail(new Error('This work has taken effect before.'));
    throw this.refusal();
  }

  private async raiseIsolation(wanted: Isolation): Promise<void> {
    if (!this.isOpen) {
      if (!this.askedIsolation || isStricter(wanted, this.askedIsolation)) this.askedIsolation = wanted;
      return;
    }
    const level = this.connection.weakerLevelThan(wanted);
    if (!level) return;
    // So far it holds only its receipts, so it can begin again.
    if (!this.connection.isUsed) return this.openAt(wanted);
    throw new Error(
      `A ${wanted} transaction cannot start inside the handler's, which is ${level} and has begun. ` +
        'Start it before any other statement of the handler.',
    );
  }

  private async tell(witnesses: readonly Witness[], outcome: Parameters<Witness>[0]): Promise<void> {
    for (const witness of witnesses) {
      await witness(outcome).catch((error: unknown) => {
        this.app.log.limited('subscriber', 'error', `A subscriber failed in ${outcome}: ${messageOf(error)}`);
      });
    }
  }
}
