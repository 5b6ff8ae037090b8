import type { QueryResult, QueryRunner } from 'typeorm';
import type { Dialect } from './dialect.js';
import type { Sql, SqlValue } from './sql.js';

export interface Queries {
  select<Row>(query: Sql): Promise<Row[]>;
  /** Gives the number of rows that matched. */
  execute(statement: Sql): Promise<number>;
}

/** Statements on one connection. Drivers give `bigint` columns as strings, so readers convert with `Number`. */
export class Session implements Queries {
  constructor(
    private readonly runner: Pick<QueryRunner, 'query'>,
    private readonly dialect: Dialect,
  ) {}

  async select<Row>(query: Sql): Promise<Row[]> {
    return (await this.send(query)).records as Row[];
  }

  async execute(statement: Sql): Promise<number> {
    return (await this.send(statement)).affected ?? 0;
  }

  async run(statements: readonly string[]): Promise<void> {
    for (const statement of statements) await this.runner.query(statement);
  }

  private send(statement: Sql): Promise<QueryResult> {
    const values: SqlValue[] = [];
    return this.runner.query(statement.render(this.dialect.placeholder, values), values, true);
  }
}
