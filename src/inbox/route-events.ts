import type { Database } from './database.js';
import { type EventRow, fromEventRow } from './event-rows.js';
import { insertRows } from './insert-rows.js';
import { loadContents } from './load.js';
import type { Content, Lease, NewRun, StoredEvent } from './records.js';
import { toRunRow } from './run-rows.js';
import { list, sql } from './sql.js';

export interface RoutedEvent {
  readonly event: StoredEvent;
  readonly runs: readonly NewRun[];
}

export interface Routing {
  /** The events to take; without it, the oldest. */
  readonly refs?: readonly string[] | undefined;
  readonly limit: number;
  readonly lease: Lease;
  needsContent(event: StoredEvent): boolean;
  /** Called again, in place of the first call, when the transaction starts again. */
  plan(events: readonly StoredEvent[], contents: ReadonlyMap<string, Content>): readonly RoutedEvent[];
}

/** Fixes the handlers of events that no worker has taken yet. */
export function routeEvents(db: Database, routing: Routing): Promise<readonly RoutedEvent[]> {
  const { tables, dialect } = db;
  const { refs, limit, lease } = routing;
  return db.urgent.transaction(async (session) => {
    const rows = await session.select<EventRow>(sql`
      SELECT * FROM ${tables.events} WHERE state = 'new' ${refs ? sql`AND ref IN ${list(refs)}` : sql``}
      ORDER BY ref LIMIT ${limit} ${dialect.skipLocked}`);
    const events = rows.map(fromEventRow);
    const needingContent = events.filter((event) => routing.needsContent(event));
    const routed = routing.plan(events, await loadContents(session, tables, needingContent));

    const runRows = routed.flatMap(({ event, runs }) => runs.map((run) => toRunRow(dialect, event, run, lease)));
    await insertRows(session, tables.runs, runRows);
    for (const state of ['routed', 'unhandled']) {
      const changed = routed
        .filter(({ runs }) => runs.length > 0 === (state === 'routed'))
        .map(({ event }) => event.ref);
      if (changed.length === 0) continue;
      await session.execute(sql`UPDATE ${tables.events} SET state = ${state} WHERE ref IN ${list(changed)}`);
    }
    return routed;
  });
}
