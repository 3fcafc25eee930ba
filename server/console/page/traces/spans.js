// Recognises spans by the names of their columns. A unit is never guessed: a bare `duration` may
// be in any, so it does not count.

import { holdsNumbers, holdsTimes, nanosecondsOf } from "../text/values.js";

/** @import { Cell, Column, Rows } from "../client/answer.js" */

/**
 * @typedef {object} Span
 * @property {Cell} trace
 * @property {Cell} id
 * @property {Cell} parent Null for a root.
 * @property {Cell} name
 * @property {Cell} service
 * @property {bigint | undefined} start In nanoseconds since 1970.
 * @property {number | undefined} durationNs
 * @property {boolean} hasFailed
 * @property {Cell[]} row
 */

/** What exporters write for the parent of a root, unless it is another span's ID. */
const NO_PARENT = /^(0*|root)$/;
const FAILED = /^(2|(status_?code_?)?error)$/i;
const NANOSECONDS_IN = { ns: 1, us: 1e3, ms: 1e6 };

/**
 * Reads the first of `names` that is a column, whatever its case and punctuation.
 * @param {Column[]} columns
 * @param {string[]} names
 * @param {(column: Column) => boolean} [fits]
 */
function reader(columns, names, fits = () => true) {
  const plainNames = columns.map((column) =>
    fits(column) ? column.name.toLowerCase().replace(/[^a-z0-9]/g, "") : "",
  );
  const position = names.map((name) => plainNames.indexOf(name)).find((index) => index >= 0);
  return position === undefined ? undefined : (/** @type {Cell[]} */ row) => row[position] ?? null;
}

/**
 * @param {Column[]} columns
 * @param {string} epochName A column of nanoseconds, which is finer than one of times.
 * @param {string[]} timeNames
 * @returns {((row: Cell[]) => bigint | undefined) | undefined}
 */
function timeReader(columns, epochName, timeNames) {
  const epoch = reader(columns, [epochName]);
  if (epoch) {
    return (row) => {
      const digits = epoch(row) ?? "";
      return /^[1-9]\d*$/.test(digits) ? BigInt(digits) : undefined;
    };
  }
  const time = reader(columns, timeNames, holdsTimes);
  return time && ((row) => nanosecondsOf(time(row)));
}

/**
 * @param {Column[]} columns
 * @returns {((row: Cell[], start: bigint | undefined) => number | undefined) | undefined}
 */
function durationReader(columns) {
  for (const [unit, factor] of Object.entries(NANOSECONDS_IN)) {
    const duration = reader(columns, [`duration${unit}`], holdsNumbers);
    if (duration) {
      return (row) => {
        const amount = Number(duration(row) ?? NaN);
        return Number.isFinite(amount) ? amount * factor : undefined;
      };
    }
  }
  const endOf = timeReader(columns, "endtimeunixnano", ["endtime", "end"]);
  return (
    endOf &&
    ((row, start) => {
      const end = endOf(row);
      return start === undefined || end === undefined ? undefined : Number(end - start);
    })
  );
}

/**
 * None, unless the columns give a span's ID, its parent, its start and how long it took.
 * @param {Rows} table
 * @returns {Span[]}
 */
export function spansOf({ columns, rows }) {
  const id = reader(columns, ["spanid"]);
  const parent = reader(columns, ["parentspanid", "parentid"]);
  const start = timeReader(columns, "starttimeunixnano", [
    "starttime",
    "start",
    "ts",
    "timestamp",
    "time",
  ]);
  const duration = durationReader(columns);
  if (!id || !parent || !start || !duration) {
    return [];
  }

  const trace = reader(columns, ["traceid"]);
  const name = reader(columns, ["name", "spanname", "operationname", "operation"]) ?? id;
  const service = reader(columns, ["servicename", "service", "podname"]);
  const status = reader(columns, ["statuscode"]);
  const ids = new Set(rows.map(id));
  const parentOf = (/** @type {Cell[]} */ row) => {
    const named = parent(row);
    return NO_PARENT.test(named ?? "") && (!ids.has(named) || named === id(row)) ? null : named;
  };
  return rows.map((row) => ({
    trace: trace?.(row) ?? null,
    id: id(row),
    parent: parentOf(row),
    name: name(row),
    service: service?.(row) ?? null,
    start: start(row),
    durationNs: duration(row, start(row)),
    hasFailed: FAILED.test(status?.(row) ?? ""),
    row,
  }));
}
