import { type Command, Option } from 'commander';
import { parseText } from '../parsers.js';

export interface TargetFlags {
  database?: string;
  module?: string;
  tablePrefix?: string;
  schema?: string;
}

export function moduleOption(): Option {
  const description = "the app's compiled root module, as file or file#Export; the app is not started";
  return new Option('-m, --module <file>', description).argParser(parseText);
}

/** Adds the options that say where the inbox is. */
export function withTargetFlags(command: Command): Command {
  const database =
    'a postgres://, mysql:// or mariadb:// URL, or a SQLite file; with a password, set WEBHOOK_INBOX_DATABASE_URL instead';
  return command
    .optionsGroup('Finding the inbox:')
    .addOption(moduleOption().conflicts(['database', 'schema']))
    .option('-d, --database <url>', database, parseText)
    .option('--table-prefix <prefix>', "the app's tablePrefix (default: webhook_)")
    .option('--schema <name>', 'the PostgreSQL schema', parseText);
}
