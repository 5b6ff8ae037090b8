import type { DataSource, EntityManager, QueryRunner, ReplicationMode } from 'typeorm';
import { WebhooksConfigError } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import type { Settings } from '../../core/settings.js';
import { Session } from '../../inbox/db/session.js';
import { SqliteLender } from '../connection/sqlite-lender.js';
import type { Statement } from '../connection/transaction-connection.js';
import { HandlerTransaction } from '../handler-transaction.js';
import type { Handles, Nest, OnceOptions, OrmHook } from '../orm-hook.js';
import { Patches } from '../patches.js';
import { Scopes } from '../scope.js';
import { JoinedRunner } from './joined-runner.js';
import { TypeormDatabase } from './typeorm-database.js';
import { UnjoinedRunner } from './unjoined-runner.js';

type Send = (...statement: Statement) => Promise<unknown>;

/** Most handlers never ask for `context.manager`. */
class LazyHandles implements Handles {
  joined?: JoinedRunner;

  constructor(
    private readonly transaction: HandlerTransaction,
    private readonly scopes: Scopes,
  ) {}

  get manager(): EntityManager {
    return (this.joined ??= new JoinedRunner(this.transaction, this.scopes, 'context')).runner.manager;
  }
}

/**
 * Makes the app's code join the transaction that it runs in. Every way into TypeORM that has no query runner of its own
 * asks `dataSource.createQueryRunner`, so that one method is replaced, on this instance only.
 */
export class DataSourceHook implements OrmHook {
  readonly scopes = new Scopes();
  readonly app: TypeormDatabase;
  readonly joinsServices = true;
  private readonly patches = new Patches();

  constructor(source: DataSource, settings: Settings, log: Log) {
    const { scopes } = this;
    const create = source.createQueryRunner.bind(source);
    const createPlain = (): QueryRunner => create('master');
    this.app = new TypeormDatabase(source, createPlain, settings, log);

    this.patches.replace(source, 'createQueryRunner', (mode?: ReplicationMode) => {
      const scope = this.scopes.joined;
      if (!scope) return scopes.current ? new UnjoinedRunner(create(mode)).runner : create(mode);
      // Only query builders name this mode.
      const kind = mode === source.defaultReplicationModeForReads() ? 'select' : 'plain';
      return new JoinedRunner(scope.transaction, scopes, kind, scope.outside).runner;
    });
    if (this.app.lender instanceof SqliteLender) this.makeAppTakeTurns(createPlain(), this.app.lender);
  }

  async check(): Promise<void> {
    if (this.app.source.isInitialized) await Promise.all([this.app.prepare(), this.checkWaysIn()]);
  }

  async enter(transaction: HandlerTransaction, work: (handles: Handles) => Promise<void>): Promise<void> {
    const handles = new LazyHandles(transaction, this.scopes);
    await work(handles);
    if (handles.joined) await handles.joined.announceCommit();
  }

  leave<T>(work: () => Promise<T>): Promise<T> {
    return work();
  }

  accepts({ manager, tx }: OnceOptions): boolean {
    return tx === undefined && (manager === undefined || manager?.connection === this.app.source);
  }

  enclosing(options: OnceOptions): Nest | undefined {
    const { source, dialect } = this.app;
    // typeorm-transactional makes `dataSource.manager` that of its own transaction.
    const open = [options.manager, source.manager].find((manager) => manager?.queryRunner?.isTransactionActive);
    const outer = open ?? (this.scopes.joined && source.manager);
    return (
      outer &&
      ((work) => outer.transaction((manager) => work(new Session(manager.queryRunner as QueryRunner, dialect), {})))
    );
  }

  remove(): void {
    this.patches.restore();
    this.scopes.close();
  }

  /** Stops the boot unless TypeORM's ways in are joined. It uses a failed transaction, which sends nothing. */
  private async checkWaysIn(): Promise<void> {
    const { source } = this.app;
    const transaction = new HandlerTransaction(this.app, {});
    const probe = await transaction.fail(new Error('This is the check at boot.'));
    const ways = [
      () => source.manager.query('SELECT 1'),
      () => source.createQueryBuilder().select('1').fromDummy().getRawOne(),
      () => source.transaction(() => Promise.resolve()),
    ];
    for (const way of ways) {
      const scope = { transaction, level: transaction.nesting.root, outside: false };
      const refusal: unknown = await this.scopes.run(scope, way).catch((error: unknown) => error);
      if ((refusal as Error | undefined)?.cause === probe) continue;
      const fix = 'Remove what else replaces createQueryRunner on it, or set transactional: false.';
      throw new WebhooksConfigError('transactional', "cannot make the app's DataSource join a transaction", fix);
    }
  }

  /** SQLite's driver gives all code the same runner, which a service may have kept from before the hook. */
  private makeAppTakeTurns(shared: QueryRunner, lender: SqliteLender): void {
    const send = shared.query.bind(shared) as Send;
    const joined = new WeakMap<HandlerTransaction, QueryRunner>();
    const query: Send = (...statement) => {
      const scope = this.scopes.joined;
      if (!scope) return lender.between(() => send(...statement));
      const { transaction } = scope;
      const runner = joined.get(transaction) ?? new JoinedRunner(transaction, this.scopes, 'plain').runner;
      joined.set(transaction, runner);
      return (runner.query as Send)(...statement);
    };
    this.patches.replace(shared, 'query', query);

    // Each changes the runner's own record of its transactions too, so all of it must wait, not only its statement.
    for (const method of ['startTransaction', 'commitTransaction', 'rollbackTransaction'] as const) {
      const step = shared[method].bind(shared) as (isolation: unknown) => Promise<void>;
      const inTurn: typeof step = (isolation) =>
        this.scopes.joined ? step(isolation) : lender.startOrEnd(() => step(isolation));
      this.patches.replace(shared, method, inTurn);
    }
  }
}
