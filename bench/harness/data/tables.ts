export const SHAPES = ["access", "application"] as const;
export type Shape = (typeof SHAPES)[number];

export const KEY_COLUMNS = ["trace_id", "request_id", "client_ip", "user_id"] as const;
export type KeyColumn = (typeof KEY_COLUMNS)[number];

/** Each engine has its own name for these. */
export type ColumnKind =
  | "time"
  | "integer"
  | "bigint"
  | "double"
  | "label"
  | "text"
  | "uuid"
  | "address"
  | "network"
  | "attributes";

export type Columns = Readonly<Record<string, ColumnKind>>;

/** A table's rows, as a file of JSON Lines. */
export interface TableFile {
  readonly name: string;
  readonly columns: Columns;
  readonly file: string;
}

const ACCESS_COLUMNS: Columns = {
  ts: "time",
  trace_id: "text",
  request_id: "uuid",
  client_ip: "address",
  user_id: "bigint",
  service: "label",
  host: "label",
  method: "label",
  path: "label",
  status: "integer",
  bytes: "bigint",
  duration_ms: "double",
  message: "text",
};

export const LOG_COLUMNS: Record<Shape, Columns> = {
  access: ACCESS_COLUMNS,
  application: { ...ACCESS_COLUMNS, attributes: "attributes" },
};

/** The rows of Winnow's table `events`: the access logs, with three of their IDs inside jsonb. */
export const EVENTS = `SELECT ts, client_ip, service, host, method, path, status, bytes,
  duration_ms, message,
  jsonb_build_object('trace', trace_id, 'request', request_id, 'user', user_id) AS ids FROM logs`;

export function listColumns(
  columns: Columns,
  spell: (name: string, kind: ColumnKind) => string,
): string {
  return Object.entries(columns)
    .map(([name, kind]) => spell(name, kind))
    .join(", ");
}

export function sqlLiteral(value: string | number): string {
  return typeof value === "number" ? String(value) : `'${value.replaceAll("'", "''")}'`;
}
