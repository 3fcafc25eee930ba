import { drainPending, Session } from "chdb";

import {
  type ColumnKind,
  type Columns,
  KEY_COLUMNS,
  listColumns,
  LOG_COLUMNS,
  type Shape,
  sqlLiteral,
  type TableFile,
} from "../data/tables";
import { ProcessFigures } from "../process_figures";
import { type Connection, type Engine, PEER_THREADS, queryText, type Row } from "./engine";

const TYPES: Record<ColumnKind, string> = {
  time: "DateTime64(3, 'UTC')",
  integer: "Int32",
  bigint: "Int64",
  double: "Float64",
  label: "LowCardinality(String)",
  text: "String",
  uuid: "UUID",
  address: "IPv4",
  network: "String",
  // A path must be declared to have an index. The eight other common ones become columns by
  // themselves. By default the 200 rare ones would too, which makes a row far slower to read.
  attributes: "JSON(max_dynamic_paths = 8, session String)",
};

/** Keeps the rare paths of JSON in the form from which a whole row is soonest read. */
const TABLE_SETTINGS = [
  "object_shared_data_serialization_version = 'map'",
  "object_shared_data_serialization_version_for_zero_level_parts = 'map'",
];

const SETTINGS = [
  `max_threads = ${PEER_THREADS}`,
  `max_insert_threads = ${PEER_THREADS}`,
  `max_parsing_threads = ${PEER_THREADS}`,
  "enable_join_runtime_filters_index_analysis = 1",
  "use_query_condition_cache = 0",
];

const FORMAT = "JSONCompactEachRow";

/** ClickHouse in this process: one fully merged part, with a Bloom filter on each ID. */
export class ClickHouse implements Engine {
  readonly name = "clickhouse";
  readonly process = new ProcessFigures("self");
  private readonly session: Session;

  constructor(private readonly folder: string) {
    this.session = openSession(folder);
  }

  async version(): Promise<string> {
    return `ClickHouse ${await queryText(this, "SELECT version()")}`;
  }

  loadLogs(table: TableFile): Promise<void> {
    const keys = [...KEY_COLUMNS, ...("attributes" in table.columns ? ["attributes.session"] : [])];
    const indexes = keys.map(
      (key, number) => `INDEX bloom_${number} ${key} TYPE bloom_filter(0.001) GRANULARITY 1`,
    );
    return this.create(table.name, table.columns, indexes, readFile(table));
  }

  loadSideTable(table: TableFile): Promise<void> {
    return this.create(table.name, table.columns, [], readFile(table));
  }

  /** The text index is on a copy, so that it counts in neither the load nor the size. */
  async finishLoading(shape: Shape): Promise<void> {
    const index = "INDEX message_tokens message TYPE text(tokenizer = splitByNonAlpha)";
    await this.create("logs_with_tokens", LOG_COLUMNS[shape], [index], "logs");

    // The parts that merges replaced would be read again at each opening, and deleted during some
    // later timing. Dropping a partition, even one that is not there, deletes them now.
    for (const table of ["logs", "logs_with_tokens"]) {
      await this.session.queryAsync(`ALTER TABLE ${table} MODIFY SETTING old_parts_lifetime = 0`);
      await this.session.queryAsync(`ALTER TABLE ${table} DROP PARTITION ID 'none'`);
    }
  }

  /** The blocking call spares ClickHouse a hand-over to another thread. */
  query(sql: string): Promise<Row[]> {
    return Promise.resolve(parseRows(this.session.query(sql, FORMAT)));
  }

  connect(): Promise<Connection> {
    const session = openSession(this.folder);
    return Promise.resolve({
      name: this.name,
      query: async (sql) => parseRows((await session.queryAsync(sql, { format: FORMAT })).text()),
      [Symbol.asyncDispose]: () => closeSession(session),
    });
  }

  async ignoresIndexes(sql: string): Promise<boolean> {
    const plan = await this.query(`EXPLAIN indexes = 1 ${sql}`);
    return !/bloom_filter|message_tokens/.test(JSON.stringify(plan));
  }

  /** Not the folder's size, since the parts that a merge replaced stay there for some minutes. */
  async diskBytes(): Promise<number> {
    const sql = "SELECT sum(bytes_on_disk) FROM system.parts WHERE table = 'logs' AND active";
    return Number(await queryText(this, sql));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return closeSession(this.session);
  }

  /** The table is ordered by its first column. */
  private async create(
    table: string,
    columns: Columns,
    indexes: readonly string[],
    source: string,
  ): Promise<void> {
    const [firstColumn = ""] = Object.keys(columns);
    await this.session.queryAsync(
      `CREATE TABLE ${table} (${[declare(columns), ...indexes].join(", ")})
       ENGINE = MergeTree ORDER BY ${firstColumn} SETTINGS ${TABLE_SETTINGS.join(", ")}`,
    );
    await this.session.queryAsync(`INSERT INTO ${table} SELECT * FROM ${source}`);
    await this.session.queryAsync(`OPTIMIZE TABLE ${table} FINAL`);
  }
}

function openSession(folder: string): Session {
  const session = new Session(folder);
  session.query(`SET ${SETTINGS.join(", ")}`);
  return session;
}

async function closeSession(session: Session): Promise<void> {
  session.close();
  await drainPending();
}

function declare(columns: Columns): string {
  return listColumns(columns, (name, kind) => `${name} ${TYPES[kind]}`);
}

function readFile({ file, columns }: TableFile): string {
  return `file(${sqlLiteral(file)}, JSONEachRow, ${sqlLiteral(declare(columns))})`;
}

function parseRows(text: string): Row[] {
  const lines = text.split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line) as Row);
}
