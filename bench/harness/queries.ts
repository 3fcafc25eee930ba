import type { KeyColumn, KeySource } from "./keys";

export interface Query {
  readonly name: string;
  /** "lookup" must be served by a peer's indexes; "floor" is shown without ratios. */
  readonly kind: "floor" | "lookup";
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
];

function rowsWithKey(column: KeyColumn): Query["draw"] {
  return (keys) => `SELECT * FROM logs WHERE ${column} = ${keys.present(column)}`;
}

export function drawTrials(keys: KeySource, repetitions: number): Trial[] {
  return QUERIES.map((query) => {
    const drawAll = () => Array.from({ length: repetitions }, () => query.draw(keys));
    return { query, warmUp: drawAll(), timed: drawAll() };
  });
}
