import { chunksOf } from '../core/lists.js';
import type { Database } from './database.js';
import { storeInOneStatement } from './dialects/postgres-store.js';
import { toBodyRows, toEventRow } from './event-rows.js';
import { insertRows } from './insert-rows.js';
import type { Lease, NewEvent } from './records.js';
import { toRunRow } from './run-rows.js';
import { list, sql } from './sql.js';

const KEYS_PER_QUERY = 1000;

/** Commits, all together, the events whose keys are new, with their bodies and runs. Gives those events' refs. */
export function storeEvents(db: Database, events: readonly NewEvent[], lease: Lease | undefined): Promise<Set<string>> {
  const firstByKey = new Map<string, NewEvent>();
  for (const each of events) if (!firstByKey.has(each.event.key)) firstByKey.set(each.event.key, each);
  // In one order everywhere, so that two instances with overlapping batches do not deadlock.
  const distinct = [...firstByKey.values()].sort((a, b) => (a.event.key < b.event.key ? -1 : 1));
  return (db.dialect.name === 'postgres' ? storeInOneStatement : storeInTransaction)(db, distinct, lease);
}

// A plain INSERT hides no error. Where another commit takes a key first, the unique index makes this one start again.
function storeInTransaction(db: Database, events: readonly NewEvent[], lease: Lease | undefined): Promise<Set<string>> {
  const { tables, dialect } = db;
  return db.urgent.transaction(async (session) => {
    const known = new Set<string>();
    const keys = events.map(({ event }) => event.key);
    for (const chunk of chunksOf(KEYS_PER_QUERY, keys)) {
      const rows = await session.select<{ event_key: string }>(
        sql`SELECT event_key FROM ${tables.events} WHERE event_key IN ${list(chunk)}`,
      );
      for (const row of rows) known.add(row.event_key);
    }
    const fresh = events.filter(({ event }) => !known.has(event.key));
    const eventRows = fresh.map(({ event }) => toEventRow(event));
    const runRows = fresh.flatMap(({ event, runs }) => runs.map((run) => toRunRow(dialect, event, run, lease)));
    await insertRows(session, tables.events, eventRows);
    await insertRows(session, tables.bodies, toBodyRows(fresh));
    await insertRows(session, tables.runs, runRows);
    return new Set(eventRows.map((row) => row.ref));
  });
}
