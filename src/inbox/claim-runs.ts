import type { Database } from './database.js';
import type { ClaimedRun, Lease } from './records.js';
import { fromRunRow, type RunRow } from './run-rows.js';
import type { Session } from './session.js';
import { all, join, list, raw, type Sql, sql } from './sql.js';

/** Runs with one key often stand together, so more are looked at than are wanted. */
const CANDIDATES_PER_KEY = 4;

export interface Claim {
  /** A handler's name and former names. */
  readonly names: readonly string[];
  readonly limit: number;
  readonly lease: Lease;
}

export interface StartingClaim extends Claim {
  /** Told how many runs were found, it says how many can start. A later call replaces an earlier one. */
  accept(found: number): number;
}

export interface Outlook {
  /** For each name asked about, the time until its next run is due: 0 or less for now, Infinity for none. */
  readonly dueInMs: ReadonlyMap<string, number>;
  readonly leaseEndsInMs: number;
  readonly oldestUnrouted: string | undefined;
}

/** All that a worker needs to know to find work, in one cheap query. */
export async function lookAhead({ tables, dialect, urgent }: Database, names: readonly string[]): Promise<Outlook> {
  const columns = [
    sql`${dialect.now} AS now`,
    sql`(SELECT ref FROM ${tables.events} WHERE state = 'new' ORDER BY state, ref LIMIT 1) AS unrouted`,
    sql`(SELECT lease_until FROM ${tables.runs} WHERE lease_until IS NOT NULL AND handler IN ${list(['', ...names])}
      ORDER BY lease_until LIMIT 1) AS lease_end`,
    ...names.map(
      (name, index) => sql`(SELECT MIN(due_at) FROM ${tables.runs} WHERE handler = ${name} AND due_at IS NOT NULL)
        AS ${raw(`due_${index}`)}`,
    ),
  ];
  const [row = {}] = await urgent.select<Record<string, string | number | null>>(sql`SELECT ${join(columns)}`);
  const until = (column: string): number => Number(row[column] ?? Infinity) - Number(row.now);
  return {
    dueInMs: new Map(names.map((name, index) => [name, until(`due_${index}`)])),
    leaseEndsInMs: until('lease_end'),
    oldestUnrouted: (row.unrouted as string | null) ?? undefined,
  };
}

/** Starts the runs that have been due the longest. */
export function claimDue(db: Database, claim: StartingClaim): Promise<ClaimedRun[]> {
  const { names, limit } = claim;
  return db.urgent.transaction(async (session) => {
    const rows: RunRow[] = [];
    // Name by name, so that the index gives the order and a long backlog is never sorted.
    for (const name of names.toReversed()) {
      if (rows.length === limit) break;
      const due = sql`handler = ${name} AND due_at <= ${db.dialect.now} ORDER BY due_at`;
      rows.push(...(await lockRuns(db, session, due, limit - rows.length)));
    }
    return start(db, session, rows, claim);
  });
}

/** Starts, for each key that no running run holds, the due run that its sender made first. */
export function claimSerialized(db: Database, claim: StartingClaim): Promise<ClaimedRun[]> {
  const { names, limit } = claim;
  const { tables, dialect } = db;
  const isDue = sql`handler IN ${list(names)} AND due_at <= ${dialect.now}`;
  return db.urgent.transaction(async (session) => {
    // One claim at a time for a handler, on any instance: the next one sees the keys that this one takes.
    const turns = list(names.map(serialTurn));
    await session.select(
      sql`SELECT name FROM ${tables.state} WHERE name IN ${turns} ORDER BY name ${dialect.forUpdate}`,
    );
    const running = await session.select<Pick<RunRow, 'serial_key'>>(sql`
      SELECT serial_key FROM ${tables.runs} WHERE lease_until IS NOT NULL AND handler IN ${list(names)}
      ORDER BY lease_until`);
    const held = running.flatMap((run) => run.serial_key ?? []);

    const isFree = held.length > 0 && sql`(serial_key IS NULL OR serial_key NOT IN ${list(held)})`;
    const candidates = await session.select<Pick<RunRow, 'id' | 'serial_key'>>(sql`
      SELECT id, serial_key FROM ${tables.runs} WHERE ${all([isDue, isFree])}
      ORDER BY due_at LIMIT ${limit * CANDIDATES_PER_KEY}`);
    const choices = new Map<string, Sql | string>();
    for (const { id, serial_key: key } of candidates) {
      if (choices.size === limit) break;
      const earliest = sql`(SELECT id FROM ${tables.runs} WHERE serial_key = ${key} AND ${isDue}
        ORDER BY serial_key, sent_at, event_ref LIMIT 1)`;
      choices.set(key ?? id, key === null ? id : earliest);
    }
    if (choices.size === 0) return start(db, session, [], claim);

    const columns = [...choices.values()].map((choice, index) => sql`${choice} AS ${raw(`run_${index}`)}`);
    const [chosen = {}] = await session.select<Record<string, string | null>>(sql`SELECT ${join(columns)}`);
    const stillDue = sql`id IN ${list(Object.values(chosen))} AND state = 'pending' AND lease IS NULL`;
    return start(db, session, await lockRuns(db, session, stillDue, limit), claim);
  });
}

/** The name of the state row whose lock gives claims their turns. It must exist before `claimSerialized`. */
export function serialTurn(handlerName: string): string {
  return `serial:${handlerName}`;
}

/** Takes over runs whose lease has ended, so that their loss can be recorded. `except` are the caller's own. */
export function claimLost(
  db: Database,
  { names, limit, lease }: Claim,
  except: readonly string[],
): Promise<ClaimedRun[]> {
  const { tables, dialect } = db;
  const isLost = all([
    sql`lease_until <= ${dialect.now} AND handler IN ${list(names)}`,
    except.length > 0 && sql`id NOT IN ${list(except)}`,
  ]);
  return db.urgent.transaction(async (session) => {
    const rows = await lockRuns(db, session, sql`${isLost} ORDER BY lease_until`, limit);
    if (rows.length === 0) return [];
    await session.execute(sql`
      UPDATE ${tables.runs} SET lease = ${lease.token}, lease_until = ${dialect.now} + ${lease.ms}
      WHERE id IN ${list(rows.map((row) => row.id))}`);
    return rows.map((row) => ({ ...fromRunRow(row), lease: lease.token, startedAt: Number(row.started_at) }));
  });
}

function lockRuns({ tables, dialect }: Database, session: Session, where: Sql, limit: number): Promise<RunRow[]> {
  return session.select(sql`SELECT * FROM ${tables.runs} WHERE ${where} LIMIT ${limit} ${dialect.skipLocked}`);
}

// The attempt is counted here, before the handler starts, so that one which kills its process still uses it up.
async function start(db: Database, session: Session, found: RunRow[], claim: StartingClaim): Promise<ClaimedRun[]> {
  const { tables, dialect } = db;
  const { lease } = claim;
  const rows = found.slice(0, claim.accept(found.length));
  if (rows.length === 0) return [];
  await session.execute(sql`
    UPDATE ${tables.runs} SET attempts = attempts + 1, due_at = NULL, started_at = ${dialect.now},
      lease = ${lease.token}, lease_until = ${dialect.now} + ${lease.ms}
    WHERE id IN ${list(rows.map((row) => row.id))}`);
  const startedAt = Date.now();
  return rows.map((row) => ({ ...fromRunRow(row), attempts: row.attempts + 1, lease: lease.token, startedAt }));
}
