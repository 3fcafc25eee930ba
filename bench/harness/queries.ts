import type { KeySource } from "./data/keys";
import { countryName, PREFIX_LENGTHS } from "./data/side_tables";
import { EVENTS, type KeyColumn, type Shape } from "./data/tables";
import type { EngineName } from "./engines/engine";

export interface Query {
  readonly name: string;
  /** Takes some engine so long that it is repeated less. */
  readonly isLong: boolean;
  /** One statement with new keys, valid in Winnow. `run` is 0 for those that warm up. */
  readonly draw: (keys: KeySource, run: number) => string;
  /** The peers whose time would be unfair unless an index served the query. */
  readonly indexedIn?: readonly EngineName[];
  /** The statement as a peer must have it, if that differs. */
  readonly respell?: (sql: string, engine: EngineName) => string;
  /** For a query that only Winnow runs: another way to the same answer, to check it by. */
  readonly restate?: (sql: string) => string;
}

/** A look-up of the rows with one key. */
export interface KeyLookup extends Query {
  readonly column: KeyColumn;
  readonly drawKey: (keys: KeySource) => string;
}

const INDEXED_PEERS = ["clickhouse", "duckdb-art"] as const;

export const ROUND_TRIP: Query = { name: "round trip", isLong: false, draw: () => "SELECT 1" };

export const TRACE_LOOKUP = keyLookup("trace", "trace_id");

export const KEY_LOOKUPS = [
  TRACE_LOOKUP,
  keyLookup("absent", "trace_id", (keys) => keys.absentTrace()),
  keyLookup("uuid", "request_id"),
  keyLookup("ip", "client_ip"),
  keyLookup("user", "user_id"),
];

export const LIST_LOOKUP: Query = {
  name: "lookup.in100",
  isLong: false,
  indexedIn: INDEXED_PEERS,
  draw: (keys) => {
    const traces = Array.from({ length: 100 }, () => keys.present("trace_id"));
    return `SELECT count(*), sum(bytes) FROM logs WHERE trace_id IN (${traces.join(", ")})`;
  },
};

const TOKEN_LOOKUP: Query = {
  name: "lookup.token",
  isLong: false,
  indexedIn: ["clickhouse"],
  draw: (keys) => `SELECT * FROM logs WHERE has_token(message, ${keys.present("order")})`,
  respell: respellToken,
};

export const LOOKUPS: Record<Shape, readonly Query[]> = {
  access: [
    ...KEY_LOOKUPS,
    LIST_LOOKUP,
    TOKEN_LOOKUP,
    {
      name: "lookup.jsonb",
      isLong: false,
      draw: (keys) => `SELECT * FROM events WHERE ids->>'trace' = ${keys.present("trace_id")}`,
      restate: (sql) => `${EVENTS} WHERE trace_id = ${sql.slice(sql.lastIndexOf(" "))}`,
    },
  ],
  application: [
    ...KEY_LOOKUPS,
    LIST_LOOKUP,
    { ...TOKEN_LOOKUP, isLong: true },
    {
      ...long(
        "lookup.jsonb",
        (keys) => `SELECT * FROM logs WHERE attributes->>'session' = ${keys.present("session")}`,
      ),
      indexedIn: ["clickhouse"],
      respell: inClickHouse("attributes->>'session'", "attributes.session"),
    },
    long(
      "lookup.hot_trace",
      (keys, run) => `SELECT * FROM logs WHERE trace_id = ${keys.hot("trace_id", run)}
       ORDER BY ts DESC, bytes DESC LIMIT 100`,
    ),
    long(
      "lookup.hot_user",
      (keys, run) => `SELECT status, count(*), sum(bytes) FROM logs
       WHERE user_id = ${keys.hot("user_id", run)} GROUP BY status`,
    ),
  ],
};

const JOINS_OF_BOTH_SHAPES: readonly Query[] = [
  long(
    "join.ips100",
    (_, run) => `SELECT count(*), sum(bytes) FROM logs
     JOIN suspects ON logs.client_ip = suspects.ip WHERE suspects.list = ${run}`,
  ),
  long(
    "join.traces10k",
    (_, run) => `SELECT count(*), sum(bytes) FROM logs
     JOIN flagged ON logs.trace_id = flagged.trace_id WHERE flagged.list = ${run}`,
  ),
  {
    ...long(
      "join.failed",
      (keys) => `SELECT count(*), sum(bytes) FROM logs WHERE trace_id IN
     (SELECT trace_id FROM logs WHERE status = 503 AND ${drawPeriod(keys, "1 hour")})`,
    ),
    // An hour may have no 503, and the sum of no rows is 0 in ClickHouse.
    respell: inClickHouse("sum(", "sumOrNull("),
  },
  long(
    "join.star",
    (_, run) => `SELECT plan, count(*), sum(bytes) FROM logs
     JOIN users ON logs.user_id = users.user_id
     WHERE country = '${countryName(run)}' GROUP BY plan`,
  ),
  {
    ...long(
      "join.ranges10k",
      (_, run) => `SELECT count(*), sum(bytes) FROM logs
       JOIN ranges ON client_ip <<= network WHERE list = ${run}`,
    ),
    restate: (sql) =>
      sql.replace(
        "JOIN ranges ON client_ip <<= network",
        `CROSS JOIN unnest(ARRAY[${PREFIX_LENGTHS.join(", ")}]) bits
         JOIN ranges ON network(set_masklen(client_ip, bits)) = network(network)`,
      ),
  },
];

export const JOINS: Record<Shape, readonly Query[]> = {
  access: JOINS_OF_BOTH_SHAPES,
  application: JOINS_OF_BOTH_SHAPES,
};

export const STATUSES_SCAN = scan(
  "statuses",
  "SELECT status, count(*), sum(bytes) FROM logs GROUP BY status",
);

export const ACCESS_SCANS = [
  STATUSES_SCAN,
  scan(
    "paths",
    "SELECT path, count(*) AS n FROM logs GROUP BY path ORDER BY n DESC, path LIMIT 10",
  ),
  scan(
    "hourly",
    `SELECT date_trunc('hour', ts) AS hour, service, count(*) FROM logs
     WHERE status >= 500 GROUP BY hour, service`,
  ),
  scan("like", "SELECT count(*) FROM logs WHERE message LIKE '%timeout%'"),
  scan("distinct", "SELECT count(DISTINCT trace_id) FROM logs"),
  scan("latest", "SELECT * FROM logs WHERE status = 503 ORDER BY ts DESC, bytes DESC LIMIT 100"),
];

export const SCANS: Record<Shape, readonly Query[]> = {
  access: ACCESS_SCANS,
  application: [
    ...ACCESS_SCANS,
    scan("frame", "SELECT count(*) FROM logs WHERE message LIKE '%Repository.java:4%'"),
    long(
      "scan.window",
      (keys) => `SELECT service, count(*), sum(bytes) FROM logs
       WHERE ${drawPeriod(keys, "15 minute")} GROUP BY service`,
    ),
    {
      ...scan(
        "regions",
        "SELECT attributes->>'region' AS place, count(*) FROM logs GROUP BY place",
      ),
      respell: inClickHouse("attributes->>'region'", "attributes.region.:String"),
    },
    {
      ...scan("nested", "SELECT sum((attributes->'db'->>'rows')::bigint) FROM logs"),
      respell: inClickHouse("(attributes->'db'->>'rows')::bigint", "attributes.db.rows.:Int64"),
    },
  ],
};

export function rowsWithKey(column: KeyColumn, key: string): string {
  return `SELECT * FROM logs WHERE ${column} = ${key}`;
}

function keyLookup(
  name: string,
  column: KeyColumn,
  drawKey = (keys: KeySource) => keys.present(column),
): KeyLookup {
  const draw = (keys: KeySource) => rowsWithKey(column, drawKey(keys));
  return { name: `lookup.${name}`, isLong: false, indexedIn: INDEXED_PEERS, column, drawKey, draw };
}

function long(name: string, draw: Query["draw"]): Query {
  return { name, isLong: true, draw };
}

function scan(name: string, sql: string): Query & { readonly sql: string } {
  return { ...long(`scan.${name}`, () => sql), sql };
}

function drawPeriod(keys: KeySource, length: string): string {
  const start = `TIMESTAMP '${keys.hour()}'`;
  return `ts >= ${start} AND ts < ${start} + INTERVAL '${length}'`;
}

function inClickHouse(ours: string, theirs: string): Query["respell"] {
  return (sql, engine) => (engine === "clickhouse" ? sql.replace(ours, theirs) : sql);
}

/** No other number in a message is as long as an order's, so LIKE finds the same rows. */
function respellToken(sql: string, engine: EngineName): string {
  if (engine === "clickhouse") {
    return sql.replace("logs WHERE has_token", "logs_with_tokens WHERE hasToken");
  }
  return engine === "winnow" ? sql : sql.replace(/has_token.*'(\d+)'\)/, "message LIKE '%$1%'");
}
