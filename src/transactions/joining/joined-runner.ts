import { Readable } from 'node:stream';
import {
  type EntityManager,
  QueryResult,
  type QueryRunner,
  QueryRunnerAlreadyReleasedError,
  TransactionNotStartedError,
} from 'typeorm';
import type { Statement } from '../connection/transaction-connection.js';
import { type Caller, type HandlerTransaction, NOT_JOINED } from '../handler-transaction.js';
import { type Isolation, isolationIn } from '../isolation.js';
import type { Level, Witness } from '../nesting.js';
import type { Scopes } from '../scope.js';
import { transactionStatementIn } from '../transaction-statements.js';
import type { TypeormDatabase } from './typeorm-database.js';
import { UnjoinedRunner } from './unjoined-runner.js';

/**
 * `context`: the runner of `context.manager`, whose transaction is the handler's own.
 * `select`: one that a query builder made for a SELECT. It reports a transaction, so that row locks are allowed.
 * `plain`: any other. It reports only its own, so that `save` still opens one and stays atomic.
 */
export type RunnerKind = 'context' | 'select' | 'plain';

type Transact = (...args: unknown[]) => Promise<unknown>;

const JOINED = Symbol('joined');

// Shared by all runners: V8 keeps an object's own getters, and all that they close over, until a full collection.
function accessor(read: (joined: JoinedRunner) => unknown): PropertyDescriptor {
  return {
    get(this: { [JOINED]: JoinedRunner }) {
      return read(this[JOINED]);
    },
  };
}

/** A TypeORM query runner whose statements go into a handler's transaction, and whose transactions are savepoints. */
export class JoinedRunner {
  private static readonly accessors = {
    isTransactionActive: accessor((joined) => joined.isTransactionActive),
    // TypeORM reads these just before it calls the app's code in a transaction: a callback, listener or subscriber.
    manager: { ...accessor((joined) => (joined.enter(), joined.manager)), set: (): void => {} },
    broadcaster: accessor((joined) => (joined.enter(), joined.broadcaster)),
  };

  readonly runner: QueryRunner;
  private readonly app: TypeormDatabase;
  private readonly broadcaster: QueryRunner['broadcaster'];
  private readonly ownLevels: Level[] = [];
  /** Holds a transaction that was started after the handler's had committed. */
  private unjoined?: UnjoinedRunner | undefined;
  private lazyManager?: EntityManager;
  private announced = false;

  constructor(
    private readonly transaction: HandlerTransaction,
    private readonly scopes: Scopes,
    private readonly kind: RunnerKind,
    private readonly madeOutside = false,
  ) {
    this.app = transaction.app as TypeormDatabase;
    const runner = this.app.createFreshRunner();
    this.broadcaster = runner.broadcaster;
    this.runner = Object.assign(Object.defineProperties(runner, JoinedRunner.accessors), {
      [JOINED]: this,
      connect: () => this.connect(),
      query: (...statement: Statement) => this.query(statement),
      stream: (text: string, parameters?: unknown, onEnd?: () => void) => this.stream([text, parameters], onEnd),
      startTransaction: (isolation?: string) => this.start(isolationIn(isolation)),
      commitTransaction: () => this.commit(),
      rollbackTransaction: () => this.rollBack(),
      release: () => this.release(),
    });
  }

  /** Lets subscribers write before the commit, as they can in any transaction. */
  async announceCommit(): Promise<void> {
    if (this.announced) await this.broadcaster.broadcast('BeforeTransactionCommit');
  }

  /** A library's `@Transactional()` hands this runner to the code inside `outsideTransaction` too. */
  private get outside(): boolean {
    return this.madeOutside || this.scopes.current?.outside === true;
  }

  private get isTransactionActive(): boolean {
    if (this.ownLevels.length > 0 || this.unjoined) return true;
    return this.kind !== 'plain' && this.transaction.takes({ outside: this.madeOutside });
  }

  private get manager(): EntityManager {
    if (this.lazyManager) return this.lazyManager;
    const manager = (this.lazyManager = this.app.source.createEntityManager(this.runner));
    // Each call gets a runner of its own. On a shared one, two at once could not be told from one inside the other.
    const transact: Transact = async (...args) => {
      const { transaction } = Object.getPrototypeOf(manager) as { transaction: Transact };
      if (this.unjoined) return transaction.apply(manager, args);
      await this.announceStart();
      const inner = new JoinedRunner(this.transaction, this.scopes, 'plain', this.outside);
      const scope = { transaction: this.transaction, level: this.caller().level, outside: this.outside };
      return this.scopes.run(scope, () => transaction.apply(inner.manager, args));
    };
    return Object.assign(manager, { transaction: transact });
  }

  /** Code that uses this runner during one of its transactions belongs to that transaction. */
  private enter(): void {
    const level = this.ownLevels.at(-1);
    if (!level?.isOpen) return;
    level.isEntered = true;
    this.scopes.enter(this.transaction, level);
  }

  private caller(): Caller {
    const { transaction, outside, kind } = this;
    const scope = this.scopes.current;
    const ofCode = (scope?.transaction === transaction ? scope.level : transaction.nesting.root).nearestOpen;
    const own = this.ownLevels.at(-1)?.nearestOpen;
    const level = own && own.depth > ofCode.depth ? own : ofCode;
    return { level, outside, reads: kind === 'select' };
  }

  private async connect(): Promise<unknown> {
    const { transaction, scopes } = this;
    const caller = this.caller();
    const connection = await scopes.runInNone(() => transaction.driverConnection(caller));
    return connection === NOT_JOINED ? this.unjoined?.runner.connect() : connection;
  }

  private async query(statement: Statement): Promise<unknown> {
    if (this.runner.isReleased) throw new QueryRunnerAlreadyReleasedError();
    const [text, , structured] = statement;
    const control = transactionStatementIn(text);
    if (control && control !== 'savepoint') {
      await this.control(control, isolationIn(text));
      return structured ? new QueryResult() : [];
    }
    this.enter();
    if (this.kind === 'context') await this.announceStart();
    const { transaction, unjoined } = this;
    const caller = this.caller();
    // Query subscribers and the driver's sockets must not inherit the scope.
    return this.scopes.runInNone(async () => {
      if (unjoined) return unjoined.runner.query(text, statement[1] as [], structured as true);
      // Releasing a guard would also release a savepoint that the statement sets.
      const result = await transaction.send(caller, statement, { guarded: !control });
      return result === NOT_JOINED ? this.app.queryAlone(...statement) : result;
    });
  }

  private async control(kind: 'begin' | 'commit' | 'rollback' | 'isolation', isolation?: Isolation): Promise<void> {
    if (kind === 'begin') await this.start(isolation);
    else if (kind === 'commit') await this.commit();
    else if (kind === 'rollback') await this.rollBack();
    else if (isolation && this.unjoined)
      await this.unjoined.runner.query(`SET TRANSACTION ISOLATION LEVEL ${isolation}`);
    else if (isolation) await this.transaction.requireIsolation(this.caller(), isolation);
  }

  // The rows are read at once: an open stream would block the connection that its reader writes through.
  private async stream(statement: Statement, onEnd: (() => void) | undefined): Promise<Readable> {
    return Readable.from((await this.query(statement)) as unknown[]).on('end', () => onEnd?.());
  }

  private async start(isolation: Isolation | undefined): Promise<void> {
    const { transaction, scopes } = this;
    const caller = this.caller();
    if (!this.unjoined) {
      if (transaction.takes(caller)) await this.broadcaster.broadcast('BeforeTransactionStart');
      const level = await scopes.runInNone(() => transaction.beginNested(caller, isolation));
      if (level !== NOT_JOINED) {
        this.ownLevels.push(level);
        if (this.app.source.subscribers.length > 0) await this.broadcaster.broadcast('AfterTransactionStart');
        return;
      }
    }
    await this.onUnjoined((runner) => runner.startTransaction(isolation));
  }

  private async commit(): Promise<void> {
    if (this.unjoined) return this.onUnjoined((runner) => runner.commitTransaction());
    const level = this.ownLevels.at(-1);
    if (!level && this.kind === 'context') throw new Error('The inbox commits context.manager; a handler must not.');
    if (!level) throw new TransactionNotStartedError();
    await this.broadcaster.broadcast('BeforeTransactionCommit');
    // Subscribers hear of what the app takes for a whole transaction only when its writes are really committed.
    const isWhole = this.ownLevels.length === 1 && this.kind !== 'context';
    const hasSubscribers = this.app.source.subscribers.length > 0;
    await this.transaction.commitNested(level, isWhole && hasSubscribers ? this.witness : undefined);
    this.ownLevels.pop();
    if (!isWhole) await this.broadcaster.broadcast('AfterTransactionCommit');
  }

  private async rollBack(): Promise<void> {
    if (this.unjoined) return this.onUnjoined((runner) => runner.rollbackTransaction());
    const level = this.ownLevels.at(-1);
    if (!level && this.kind !== 'context') throw new TransactionNotStartedError();
    if (!level) return void (await this.transaction.fail(new Error('The handler rolled back context.manager.')));
    try {
      await this.broadcaster.broadcast('BeforeTransactionRollback');
    } finally {
      await this.scopes.runInNone(() => this.transaction.rollBackNested(level)).finally(() => this.ownLevels.pop());
    }
    await this.broadcaster.broadcast('AfterTransactionRollback');
  }

  private async release(): Promise<void> {
    // A helper that is given `context.manager` may release its runner, but the handler goes on with it.
    if (this.kind === 'context') return;
    while (this.ownLevels.length > 0 || this.unjoined) await this.rollBack();
    Object.assign(this.runner, { isReleased: true });
  }

  private async onUnjoined(step: (runner: QueryRunner) => Promise<void>): Promise<void> {
    const unjoined = (this.unjoined ??= new UnjoinedRunner(this.app.createPlainRunner()));
    let failed = true;
    try {
      await this.scopes.runInNone(() => step(unjoined.runner));
      failed = false;
    } finally {
      if (failed || !unjoined.hasTransaction) {
        this.unjoined = undefined;
        await unjoined.runner.release();
      }
    }
  }

  private async announceStart(): Promise<void> {
    if (this.kind !== 'context' || this.announced || this.transaction.isCommitted) return;
    this.announced = true;
    this.transaction.nesting.root.witnesses.push(this.witness);
    await this.broadcaster.broadcast('BeforeTransactionStart');
    await this.broadcaster.broadcast('AfterTransactionStart');
  }

  // TypeORM tells subscribers before the runner is released, so `event.manager` must still work.
  private readonly witness: Witness = async (outcome) => {
    const { isReleased } = this.runner;
    Object.assign(this.runner, { isReleased: false });
    await this.broadcaster.broadcast(outcome).finally(() => Object.assign(this.runner, { isReleased }));
  };
}
