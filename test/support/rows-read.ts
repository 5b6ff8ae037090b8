import { sql } from './databases.js';
import { eventually } from './expectations.js';

const OTHERS = {
  postgres: `SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'`,
  mysql: 'SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()',
};

const COUNT = {
  postgres: `SELECT (SELECT SUM(seq_tup_read) FROM pg_stat_user_tables) +
    (SELECT SUM(idx_tup_read) FROM pg_stat_user_indexes) AS n`,
  mysql: 'SELECT SUM(rows_read) AS n FROM information_schema.table_statistics WHERE table_schema = DATABASE()',
};

/** The rows that the server has read in this database so far. A connection reports its own when it closes. */
export async function rowsRead(database) {
  const { type } = database;
  if (type === 'mysql' && !Number((await sql(database, 'SELECT @@userstat AS is_on'))[0].is_on)) {
    await sql(database, 'SET GLOBAL userstat = 1');
  }
  await eventually(() => sql(database, OTHERS[type])).toEqual([]);
  return Number((await sql(database, COUNT[type]))[0].n);
}
