import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataSource } from 'typeorm';

const SERVERS = {
  postgres: process.env.TEST_POSTGRES_URL || 'postgres://postgres@127.0.0.1:5432/postgres',
  mysql: process.env.TEST_MYSQL_URL || 'mysql://root@127.0.0.1:3306/mysql',
};

/** Runs statements on a connection of its own, and gives the last one's result. */
export async function sql(options, ...statements) {
  const source = await new DataSource(options).initialize();
  try {
    let result;
    for (const statement of statements) result = await source.query(statement);
    return result;
  } finally {
    await source.destroy();
  }
}

/** An empty `postgres`, `mysql` or `sqlite` database: its TypeORM options, and the way to remove it. */
export async function scratchDatabase(type) {
  if (type === 'sqlite') {
    const folder = mkdtempSync(join(tmpdir(), 'webhook-inbox-'));
    const options = { type: 'better-sqlite3', database: join(folder, 'inbox.sqlite') };
    return { options, drop: () => rmSync(folder, { recursive: true, force: true }) };
  }
  const server = { type, url: SERVERS[type] };
  const name = `inbox_test_${randomBytes(6).toString('hex')}`;
  await sql(server, `CREATE DATABASE ${name}`);
  return {
    options: { type, url: Object.assign(new URL(server.url), { pathname: `/${name}` }).href },
    drop: () => sql(server, `DROP DATABASE ${name}${type === 'postgres' ? ' WITH (FORCE)' : ''}`),
  };
}
