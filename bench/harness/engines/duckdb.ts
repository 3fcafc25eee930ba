import path from "node:path";

import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";

import {
  type ColumnKind,
  KEY_COLUMNS,
  listColumns,
  sqlLiteral,
  type TableFile,
} from "../data/tables";
import { folderBytes } from "../files";
import { ProcessFigures } from "../process_figures";
import { type Connection, type Engine, PEER_THREADS, queryText, type Row } from "./engine";

type Variant = "duckdb" | "duckdb-art";

const TYPES: Record<ColumnKind, string> = {
  time: "TIMESTAMP",
  integer: "INTEGER",
  bigint: "BIGINT",
  double: "DOUBLE",
  label: "VARCHAR",
  text: "VARCHAR",
  uuid: "UUID",
  // DuckDB's INET type is an extension that its package lacks.
  address: "VARCHAR",
  network: "VARCHAR",
  // With VARIANT, DuckDB 1.5 loads and queries these rows many times more slowly.
  attributes: "JSON",
};

/** A list that matches thousands of rows is answered by a scan, and not by the index. */
const KEYS_PER_WARMING_LIST = 50;

/** DuckDB in this process, plain or with an ART index on each ID column. */
export class DuckDb implements Engine {
  readonly process = new ProcessFigures("self");

  private constructor(
    readonly name: Variant,
    private readonly folder: string,
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
  ) {}

  static async open(name: Variant, folder: string): Promise<DuckDb> {
    const instance = await DuckDBInstance.create(path.join(folder, "bench.duckdb"), {
      threads: String(PEER_THREADS),
      autoinstall_known_extensions: "false",
    });
    return new DuckDb(name, folder, instance, await instance.connect());
  }

  async version(): Promise<string> {
    return `DuckDB ${await queryText(this, "SELECT ltrim(version(), 'v')")}`;
  }

  async loadLogs(table: TableFile): Promise<void> {
    await this.create(table);
    if (this.name === "duckdb-art") {
      for (const column of KEY_COLUMNS) {
        await this.connection.run(`CREATE INDEX ${column}_art ON logs (${column})`);
      }
    }
    await this.connection.run("CHECKPOINT");
  }

  async loadSideTable(table: TableFile): Promise<void> {
    await this.create(table);
    await this.connection.run("CHECKPOINT");
  }

  /**
   * Reads every block of the table into the buffer pool, and most of each index, by looking up
   * keys from all over it. Otherwise most new keys would meet cold blocks.
   */
  async warm(): Promise<void> {
    await this.connection.run("SELECT max(hash(COLUMNS(*))) FROM logs");
    if (this.name !== "duckdb-art") {
      return;
    }
    for (const column of KEY_COLUMNS) {
      const rows = await this.query(`SELECT ${column} FROM logs USING SAMPLE 0.1% (bernoulli, 1)`);
      const keys = rows.map(([key]) => sqlLiteral(String(key)));
      while (keys.length > 0) {
        const list = keys.splice(0, KEYS_PER_WARMING_LIST).join(", ");
        await this.connection.run(`SELECT count(*) FROM logs WHERE ${column} IN (${list})`);
      }
    }
  }

  query(sql: string): Promise<Row[]> {
    return readRows(this.connection, sql);
  }

  async connect(): Promise<Connection> {
    const connection = await this.instance.connect();
    return {
      name: this.name,
      query: (sql) => readRows(connection, sql),
      [Symbol.asyncDispose]: () => {
        connection.closeSync();
        return Promise.resolve();
      },
    };
  }

  /** DuckDB chooses an index as the scan starts, so only an analysed plan shows it. */
  async ignoresIndexes(sql: string): Promise<boolean> {
    const plan = await this.query(`EXPLAIN (ANALYZE, FORMAT JSON) ${sql}`);
    return JSON.stringify(plan).includes("Sequential Scan");
  }

  diskBytes(): Promise<number> {
    return Promise.resolve(folderBytes(this.folder));
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.connection.closeSync();
    this.instance.closeSync();
    return Promise.resolve();
  }

  private async create({ name, columns, file }: TableFile): Promise<void> {
    const types = listColumns(columns, (column, kind) => `${column}: '${TYPES[kind]}'`);
    await this.connection.run(
      `CREATE TABLE ${name} AS SELECT *
       FROM read_json(${sqlLiteral(file)}, format = 'newline_delimited', columns = {${types}})`,
    );
  }
}

async function readRows(connection: DuckDBConnection, sql: string): Promise<Row[]> {
  return (await connection.runAndReadAll(sql)).getRows();
}
