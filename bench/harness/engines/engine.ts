import type { Shape, TableFile } from "../data/tables";
import type { ProcessFigures } from "../process_figures";

export const ENGINE_NAMES = ["winnow", "clickhouse", "duckdb", "duckdb-art"] as const;
export type EngineName = (typeof ENGINE_NAMES)[number];

export const PEER_THREADS = 2;

/** A value as its driver returns it. A timestamp prints as `2026-01-01 00:00:00.25`. */
export type Cell = { toString(): string } | null;
export type Row = readonly Cell[];

/** Runs one statement at a time. */
export interface Connection extends AsyncDisposable {
  readonly name: EngineName;

  /** Resolves once every row is a JavaScript value. */
  query(sql: string): Promise<Row[]>;
}

/** A database under test, on a folder of its own. Disposal ends its work in the background too. */
export interface Engine extends Connection {
  /** The process that it runs in. */
  readonly process: ProcessFigures;

  /** The product's name and version. */
  version(): Promise<string>;

  /** Creates `logs` with all its indexes, in its final form on disk. */
  loadLogs(table: TableFile): Promise<void>;

  /** Untimed, and after the size of `logs` is taken. */
  loadSideTable(table: TableFile): Promise<void>;

  /** Likewise: makes the copies of `logs` that some queries read, and clears up. */
  finishLoading?(shape: Shape): Promise<void>;

  /** Whatever helps the engine before warm look-ups, beyond those that warm up. */
  warm?(): Promise<void>;

  /** Another connection, whose statements run beside those of the others. */
  connect(): Promise<Connection>;

  /** For a peer with indexes: whether it would answer this look-up without them. */
  ignoresIndexes?(sql: string): Promise<boolean>;

  diskBytes(): Promise<number>;
}

/** The first cell of a statement's answer, as text. */
export async function queryText(connection: Connection, sql: string): Promise<string> {
  const cell = (await connection.query(sql))[0]?.[0];
  if (cell === undefined || cell === null) {
    throw new Error(`${connection.name} gave no value for ${sql}`);
  }
  return cell.toString();
}

/** Throws unless the statement's one value is `expected`. */
export async function expectNumber(
  connection: Connection,
  sql: string,
  expected: number,
): Promise<void> {
  const answer = await queryText(connection, sql);
  if (Number(answer) !== expected) {
    throw new Error(`${connection.name} gave ${answer}, and not ${expected}, for\n${sql}`);
  }
}
