import { randomInt } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { endsWithin, untilAborted, withDeadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import { Session } from '../../inbox/db/session.js';
import { newRef } from '../../inbox/rows/ref.js';
import type { AppDatabase, Prepared } from '../app-database.js';
import { type Isolation, isStricter } from '../isolation.js';
import type { Earlier, OnceKey } from '../receipts.js';
import type { SessionLocks } from './dialects.js';
import type { Loan } from './lender.js';

const GUARD = 'webhook_inbox_guard';
const REOPEN_MS = 20;
const MAX_BROKEN_CONNECTIONS = 20;
const STATEMENT_END_MS = 500;
const ROLLBACK_MS = 3000;

/** A statement that another ORM sends by itself, once it is given the connection. */
export interface OrmCall<Native = never> {
  readonly send: (connection: Native) => Promise<unknown>;
  /** It may be several statements, which must fail as one. */
  readonly isCompound?: boolean;
  /** For an ORM that wraps the driver's errors: one with the driver's `code`. */
  readonly driverErrorOf?: (error: unknown) => unknown;
}

/** The arguments of `QueryRunner.query`, and for another ORM's statement the way to send it. */
export type Statement = readonly [text: string, parameters?: unknown, structured?: boolean, call?: OrmCall];

/** What a transaction writes before anything else, so that only one such transaction can commit. */
export interface Fence {
  /** Whose share of the pool the connection comes from. */
  readonly handler?: string;
  readonly runReceipt?: string;
  readonly once?: OnceKey | undefined;
}

/** The statement failed, and took the whole transaction with it. */
export class TransactionLost extends Error {}

/**
 * One transaction on one of the app's connections, from its receipts to its end. Statements go one at a time.
 * Savepoints are queued until a statement needs them, so that they share its round trip or are never sent.
 */
export class TransactionConnection {
  private readonly token = newRef();
  private readonly tag = randomInt(2 ** 47);
  private readonly ending = new AbortController();
  private loan?: Loan;
  private prepared?: Prepared;
  private isolation?: Isolation | undefined;
  private queued: string[] = [];
  private last: Promise<unknown> = Promise.resolve();
  /** The means to stop the wait of each caller whose work has not ended. */
  private readonly unfinished = new Set<(reason: unknown) => void>();
  private isGuarded = false;
  private usesSessionLocks = false;
  private heartbeat?: NodeJS.Timeout;
  isOpen = false;
  /** Whether the app has sent a statement, after which the isolation level cannot change. */
  isUsed = false;
  /** Once COMMIT is sent, an error no longer shows that nothing was committed. */
  commitSent = false;

  constructor(
    private readonly app: AppDatabase,
    private readonly fence: Fence,
  ) {}

  /** What the driver gave TypeORM. */
  driverConnection(): Promise<unknown> {
    return (this.loan as Loan).runner.connect();
  }

  /** Begins, and writes the receipts. If one exists it returns the earlier work, and the caller must roll back. */
  open(isolation: Isolation | undefined): Promise<Earlier | undefined> {
    return this.inOrder(async () => {
      const { app, ending } = this;
      for (let tableWasMissing = false, broken = 0; ;) {
        this.prepared = await app.prepare({ again: tableWasMissing });
        try {
          return await this.begin(isolation);
        } catch (error) {
          if (ending.signal.aborted) throw error;
          const isRace = app.dialect.isContention(error) || app.dialect.changes.isLockTimeout(error);
          const mayCreateTable: boolean = app.dialect.isMissingTable(error) && !tableWasMissing;
          // The pool can lend a connection whose end it has not noticed yet.
          const wasBroken = !(await this.release(this.detach(), this.rollback));
          if (!(isRace || mayCreateTable || (wasBroken && ++broken <= MAX_BROKEN_CONNECTIONS))) throw error;
          tableWasMissing = mayCreateTable;
          await untilAborted(ending.signal, setTimeout(Math.random() * REOPEN_MS));
        }
      }
    });
  }

  /** The open transaction's level, if `wanted` is stricter. */
  weakerLevelThan(wanted: Isolation): Isolation | undefined {
    const level = this.isolation ?? (this.prepared as Prepared).defaultIsolation;
    return isStricter(wanted, level) ? level : undefined;
  }

  queue(...statements: string[]): void {
    this.queued.push(...statements);
  }

  flush(): Promise<void> {
    return this.inOrder(() => this.sendQueued());
  }

  /** Lets a failure of the next statement undo that one alone. Called before `open`, it shares the round trip of BEGIN. */
  guard([, , , call]: Statement): void {
    this.isGuarded = this.app.transactionDialect.needsGuard || call?.isCompound === true;
    if (this.isGuarded) this.queue(`SAVEPOINT ${GUARD}`);
  }

  /** Throws `TransactionLost` if a failure undid more than the statement itself. */
  send(statement: Statement): Promise<unknown> {
    const [text, , , call] = statement;
    const { isGuarded } = this;
    this.isGuarded = false;
    return this.inOrder(async () => {
      if (this.queued.length > 0) await this.sendQueued();
      this.isUsed = true;
      try {
        if (this.app.transactionDialect.sessionLocks?.usedIn.test(text)) await this.keepSessionLock(statement);
        const result = await this.query(...statement);
        if (isGuarded) this.queue(`RELEASE SAVEPOINT ${GUARD}`);
        return result;
      } catch (error) {
        const goesOn = await this.recover(call?.driverErrorOf?.(error) ?? error, isGuarded);
        if (!goesOn) throw new TransactionLost(messageOf(error), { cause: error });
        throw error;
      }
    });
  }

  commit(): Promise<void> {
    return this.inOrder(async () => {
      this.commitSent = true;
      const { commit, reset } = this.app.transactionDialect;
      const resetsAtOnce = this.prepared?.batch !== undefined;
      await this.run(resetsAtOnce ? [...commit, ...reset] : commit);
      // The run is done whatever becomes of the connection.
      void this.release(this.detach(), resetsAtOnce ? [] : reset);
    });
  }

  /**
   * Ends it now, even in the middle of a statement, and then runs `afterwards` on the same connection. Returns whether
   * a statement of the app had committed the transaction behind our back.
   */
  async rollBack(reason: Error, afterwards: readonly Statement[] = []): Promise<boolean> {
    this.ending.abort(reason);
    for (const stopWaiting of this.unfinished) stopWaiting(reason);
    const isIdle = await endsWithin(STATEMENT_END_MS, this.last);
    const loan = this.detach();
    if (!loan) return false;
    if (!isIdle) {
      this.abandon(loan);
      return false;
    }
    let committedEarly = false;
    await this.release(loan, this.rollback, async (session) => {
      const { runReceipt } = this.fence;
      if (runReceipt && this.isUsed && !this.commitSent) {
        committedEarly = await (this.prepared as Prepared).receipts.revoke(session, runReceipt, this.token);
      }
      if (afterwards.length > 0) await this.writeAlone(loan, afterwards);
    });
    return committedEarly;
  }

  private get rollback(): string[] {
    return ['ROLLBACK', ...this.app.transactionDialect.reset];
  }

  private async begin(isolation: Isolation | undefined): Promise<Earlier | undefined> {
    const { app, fence, tag } = this;
    const { receipts } = this.prepared as Prepared;
    const dialect = app.transactionDialect;
    if (this.loan) await this.run(this.rollback);
    else this.attach(await app.lender.lend(fence.handler, this.ending.signal));
    this.ending.signal.throwIfAborted();

    this.isolation = isolation;
    // A key must be outside every savepoint, which could undo it.
    const savepoints = fence.once ? [] : this.queued;
    const receipt = fence.runReceipt ? [receipts.insertForRun(fence.runReceipt, this.token)] : [];
    try {
      await this.run([...dialect.begin({ isolation, idleMs: app.idleMs, tag }), ...receipt, ...savepoints]);
    } catch (error) {
      if (dialect.isDuplicate(error)) return {};
      throw error;
    }
    savepoints.length = 0;
    this.isOpen = true;
    return fence.once && receipts.take(new Session((this.loan as Loan).runner, app.dialect), fence.once);
  }

  private attach(loan: Loan): void {
    if (this.ending.signal.aborted) return loan.giveBack(false);
    this.loan = loan;
    // Keeps the server from taking a handler that works without the database for a frozen one.
    const beat = (): void => {
      if (this.unfinished.size === 0) this.inOrder(() => this.query('SELECT 1')).catch(() => {});
    };
    this.heartbeat = setInterval(beat, this.app.idleMs / 3).unref();
  }

  private detach(): Loan | undefined {
    const { loan } = this;
    clearInterval(this.heartbeat);
    this.loan = undefined;
    this.isOpen = false;
    return loan;
  }

  /** Never rejects. A connection that cannot be cleaned is closed, and then it returns false. */
  private async release(
    loan: Loan | undefined,
    statements: readonly string[],
    cleanUp?: (session: Session) => Promise<void>,
  ): Promise<boolean> {
    if (!loan) return true;
    const { sessionLocks } = this.app.transactionDialect;
    const unlock = sessionLocks && this.usesSessionLocks ? [sessionLocks.releaseAll] : [];
    const all = [...statements, ...unlock];
    if (all.length === 0) return (loan.giveBack(false), true);
    const session = new Session(loan.runner, this.app.dialect);
    const cleaning = session.run(all).then(() => cleanUp?.(session));
    const isClean = await withDeadline(ROLLBACK_MS, 'the database', cleaning).then(
      () => true,
      () => false,
    );
    loan.giveBack(!isClean);
    return isClean;
  }

  private abandon(loan: Loan): void {
    loan.giveBack(true);
    const cancel = this.app.transactionDialect.cancel?.(this.tag);
    if (cancel) this.app.queryAlone(cancel).catch(() => {});
  }

  private async writeAlone({ runner }: Loan, statements: readonly Statement[]): Promise<void> {
    try {
      for (const [text, parameters] of [['BEGIN'], ...statements, ['COMMIT']])
        await runner.query(text, parameters as []);
    } catch (error) {
      this.app.log.limited('outside', 'error', `Cannot keep what outsideTransaction wrote: ${messageOf(error)}`);
    }
  }

  /** Takes a lock a second time before the app unlocks it, so that it is held until the transaction has ended. */
  private async keepSessionLock([text, parameters]: Statement): Promise<void> {
    this.usesSessionLocks = true;
    const [unlocking, locking] = (this.app.transactionDialect.sessionLocks as SessionLocks).pin;
    if (unlocking.test(text)) await this.query(text.replace(unlocking, locking), parameters);
  }

  /** Returns whether the transaction can go on after a failed statement. */
  private async recover(error: unknown, guarded: boolean): Promise<boolean> {
    const dialect = this.app.transactionDialect;
    try {
      if (await dialect.endedTransaction(error, (this.loan as Loan).runner)) return false;
      if (guarded) await this.run([`ROLLBACK TO SAVEPOINT ${GUARD}`, `RELEASE SAVEPOINT ${GUARD}`]);
      return guarded || !dialect.needsGuard;
    } catch {
      return false;
    }
  }

  private async sendQueued(): Promise<void> {
    await this.run(this.queued.splice(0)).catch((error: unknown) => {
      throw new TransactionLost(messageOf(error), { cause: error });
    });
  }

  private async run(statements: readonly string[]): Promise<void> {
    const batch = this.prepared?.batch;
    for (const text of batch && statements.length > 1 ? [batch(statements)] : statements) await this.query(text);
  }

  private query(...statement: Statement): Promise<unknown> {
    this.ending.signal.throwIfAborted();
    const { runner } = this.loan as Loan;
    return (runner.query as (...statement: Statement) => Promise<unknown>)(...statement);
  }

  // The caller stops waiting when the transaction ends, because a closed connection may never answer.
  private inOrder<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.ending.signal.throwIfAborted();
      this.unfinished.add(reject);
      const end =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          this.unfinished.delete(reject);
          settle(value);
        };
      this.last = this.last.then(work).then(end(resolve), end(reject));
    });
  }
}
