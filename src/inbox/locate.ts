import type { DataSource, DataSourceOptions } from 'typeorm';
import { WebhooksConfigError } from '../core/errors.js';
import type { InboxLocation } from './inbox.js';

const IMPLICIT_FILE = 'webhooks.sqlite';
const IN_MEMORY = /^\s*(:memory:)?\s*$|^file::memory:|[?&]mode=memory/;

/** Where the inbox lives: where the option says, else in the app's database, else in a file. */
export function locateInbox(
  given: DataSource | DataSourceOptions | undefined,
  app: DataSource | undefined,
): InboxLocation {
  const isProduction = process.env.NODE_ENV === 'production';
  const fix = 'Import TypeOrmModule.forRoot(), or pass a dataSource that outlives the process and its container.';
  const chosen = given ?? app;
  if (!chosen) {
    if (isProduction)
      throw new WebhooksConfigError('dataSource', `is not set, and production will not use ${IMPLICIT_FILE}`, fix);
    return { options: { type: 'better-sqlite3', database: IMPLICIT_FILE } };
  }
  const location =
    'options' in chosen && 'manager' in chosen ? { options: chosen.options, app: chosen } : { options: chosen, app };
  const { options } = location;
  if (isProduction && options.type === 'better-sqlite3' && IN_MEMORY.test(options.database ?? '')) {
    throw new WebhooksConfigError('dataSource', 'is in memory, where a restart would lose acknowledged events', fix);
  }
  return location;
}
