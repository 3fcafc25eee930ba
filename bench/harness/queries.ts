import type { KeyColumn, KeySource } from "./keys";

export interface Query {
  readonly name: string;
  /** "lookup" must be served by a peer's indexes; "floor" is shown without ratios. */
  readonly kind: "floor" | "lookup" | "scan";
  /** One statement with new keys, valid in every engine. */
  readonly draw: (keys: KeySource) => string;
}

/** The statements of one query. Every engine runs the same ones in the same order. */
export interface Trial {
  readonly query: Query;
  readonly warmUp: readonly string[];
  readonly timed: readonly string[];
}

const QUERIES: readonly Query[] = [
  { name: "round trip", kind: "floor", draw: () => "SELECT 1" },
  { name: "lookup.trace", kind: "lookup", draw: rowsWithKey("trace_id") },
  {
    name: "lookup.absent",
    kind: "lookup",
    draw: (keys) => `SELECT * FROM logs WHERE trace_id = ${keys.absentTrace()}`,
  },
  { name: "lookup.uuid", kind: "lookup", draw: rowsWithKey("request_id") },
  { name: "lookup.ip", kind: "lookup", draw: rowsWithKey("client_ip") },
  { name: "lookup.user", kind: "lookup", draw: rowsWithKey("user_id") },
  {
    name: "lookup.in100",
    kind: "lookup",
    draw: (keys) => {
      const traces = Array.from({ length: 100 }, () => keys.present("trace_id"));
      return `SELECT count(*), sum(bytes) FROM logs WHERE trace_id IN (${traces.join(", ")})`;
    },
  },
  scan("statuses", "SELECT status, count(*), sum(bytes) FROM logs GROUP BY status"),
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

/** A scan has no keys to vary, and takes a hundred times as long as a look-up. */
export const MOST_SCAN_REPETITIONS = 9;

function scan(name: string, sql: string): Query {
  return { name: `scan.${name}`, kind: "scan", draw: () => sql };
}

function rowsWithKey(column: KeyColumn): Query["draw"] {
  return (keys) => `SELECT * FROM logs WHERE ${column} = ${keys.present(column)}`;
}

export function drawTrials(keys: KeySource, repetitions: number): Trial[] {
  return QUERIES.map((query) => {
    const length =
      query.kind === "scan" ? Math.min(repetitions, MOST_SCAN_REPETITIONS) : repetitions;
    const drawAll = () => Array.from({ length }, () => query.draw(keys));
    return { query, warmUp: drawAll(), timed: drawAll() };
  });
}
