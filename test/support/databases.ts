import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataSource } from 'typeorm';
import { onTestFinished } from 'vitest';
import { setting } from './suites.js';

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'webhook-inbox-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const sqliteFile = () => ({ type: 'better-sqlite3', database: join(scratchFolder(), 'inbox.sqlite') });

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

async function serverDatabase(type) {
  const server = { type, url: setting(type) };
  const name = `inbox_test_${randomBytes(6).toString('hex')}`;
  await sql(server, `CREATE DATABASE ${name}`);
  onTestFinished(() => sql(server, `DROP DATABASE ${name}${type === 'postgres' ? ' WITH (FORCE)' : ''}`));
  return { type, url: Object.assign(new URL(server.url), { pathname: `/${name}` }).href };
}

/** `create()` gives the TypeORM options of an empty database, which is dropped when the test ends. */
export const SERVER_DATABASES = ['postgres', 'mysql']
  .filter((type) => setting(type))
  .map((type) => ({ name: type, create: () => serverDatabase(type) }));

export const DATABASES = [{ name: 'sqlite', create: async () => sqliteFile() }, ...SERVER_DATABASES];
