import type { Database } from '../database.js';
import { toBodyRows, toEventRow } from '../event-rows.js';
import type { Lease, NewEvent } from '../records.js';
import { sentAt } from '../run-rows.js';
import { sql } from '../sql.js';

/** Always true. Where the server is set to answer before it has flushed, this one commit waits all the same. */
const DURABLY = sql`(SELECT CASE WHEN current_setting('synchronous_commit') = 'off'
  THEN set_config('synchronous_commit', 'on', true) ELSE '' END) IS NOT NULL`;

/** One round trip and one commit for a whole batch. Rows travel as JSON, and all bodies as one binary value. */
export async function storeInOneStatement(
  db: Database,
  events: readonly NewEvent[],
  lease: Lease | undefined,
): Promise<Set<string>> {
  const { tables, dialect } = db;
  const eventRows = events.map(({ event }) => toEventRow(event));
  const runRows = events.flatMap(({ event, runs }) =>
    runs.map(({ id, handler, serialKey, leased }) => ({
      id,
      event_ref: event.ref,
      handler,
      serial_key: serialKey,
      sent_at: sentAt(event),
      leased,
    })),
  );
  const pieces: Buffer[] = [];
  let offset = 1;
  const place = (bytes: Buffer): number => {
    pieces.push(bytes);
    offset += bytes.length;
    return offset - bytes.length;
  };
  const bodyRows = toBodyRows(events).map(({ ref, part, headers, bytes }) => {
    const head = Buffer.from(headers ?? '');
    return { ref, part, head_at: place(head), head_size: head.length, at: place(bytes), size: bytes.length };
  });

  const stored = await db.urgent.select<{ ref: string }>(sql`
    WITH stored AS (
      INSERT INTO ${tables.events} (ref, event_key, provider, tenant, event_id, type, object_id, reference, exact,
        state, cause, created_at, received_at, body_ref, trace)
      SELECT * FROM json_to_recordset(${JSON.stringify(eventRows)}) AS e(ref text, event_key text, provider text,
        tenant text, event_id text, type text, object_id text, reference text, exact text,
        state text, cause text, created_at bigint, received_at bigint, body_ref text, trace text)
      ON CONFLICT (event_key) DO NOTHING
      RETURNING ref, body_ref
    ), bodies AS (
      INSERT INTO ${tables.bodies} (ref, part, headers, bytes)
      SELECT ref, part, NULLIF(convert_from(substr(content, head_at, head_size), 'UTF8'), ''), substr(content, at, size)
      FROM json_to_recordset(${JSON.stringify(bodyRows)})
          AS b(ref text, part int, head_at int, head_size int, at int, size int),
        CAST(${Buffer.concat(pieces)} AS bytea) AS content
      WHERE ref IN (SELECT body_ref FROM stored UNION ALL SELECT ref FROM stored)
    ), runs AS (
      INSERT INTO ${tables.runs} (id, event_ref, handler, serial_key, sent_at, state, attempts, replayed_after,
        due_at, lease, lease_until, started_at)
      SELECT id, event_ref, handler, serial_key, sent_at, 'pending', CAST(leased AS int), 0,
        CASE WHEN NOT leased THEN now END, CASE WHEN leased THEN ${lease?.token ?? null} END,
        CASE WHEN leased THEN now + ${lease?.ms ?? 0} END, CASE WHEN leased THEN now END
      FROM json_to_recordset(${JSON.stringify(runRows)})
          AS r(id text, event_ref text, handler text, serial_key text, sent_at bigint, leased boolean),
        ${dialect.now} AS now
      WHERE event_ref IN (SELECT ref FROM stored)
    )
    SELECT ref FROM stored WHERE ${DURABLY}`);
  return new Set(stored.map((row) => row.ref));
}
