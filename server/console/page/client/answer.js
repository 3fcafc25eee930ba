import { endOfValue, itemsOf, parseRoughly } from "./exact_json.js";
import { Failure } from "./failure.js";

/** @import { Details } from "./failure.js" */

/**
 * @typedef {{name: string, type: string}} Column
 * @typedef {string | null} Cell Every value is kept as text, so no digit is lost. Null is NULL.
 * @typedef {{columns: Column[], rows: Cell[][]}} Rows
 *
 * @typedef {object} Statistics
 * @property {number} partitions_total
 * @property {number} partitions_pruned_by_range
 * @property {number} partitions_pruned_by_bloom
 * @property {number} partitions_pruned_by_index
 * @property {number} partitions_not_needed
 * @property {number} partitions_read
 * @property {number} blocks_read
 * @property {number} rows_read
 * @property {number} rows_pruned_by_runtime_filter
 * @property {number} index_bytes_read
 * @property {number} data_bytes_read
 * @property {number} elapsed_ms
 *
 * @typedef {object} Summary What follows the rows. A statement that was stopped has none of it.
 * @property {Statistics} [statistics]
 * @property {{message: string}[]} [notices]
 * @property {string} [command] For a statement that gives no rows.
 * @property {number} [rows_affected]
 *
 * @typedef {Rows & Summary & {isCut: boolean}} Answer With `isCut`, there are more rows than these.
 */

const MAX_ROWS = 100_000;
/** How much is parsed before the page gets a turn to paint and to take keys. */
const SLICE_LENGTH = 500_000;
const BEFORE_COLUMNS = '{"columns":';
const BEFORE_ROWS = ',"rows":[';

/**
 * @param {string} source A value in JSON.
 * @param {string | undefined} type Its SQL type. A jsonb stays JSON, so that "1" is not 1.
 * @returns {Cell}
 */
export function cellOf(source, type) {
  if (source === "null") {
    return null;
  }
  const isText = source.startsWith('"') && type !== "jsonb" && type !== "json";
  return isText ? String(JSON.parse(source)) : source;
}

/** @param {string} [hint] */
function brokenOff(hint) {
  return new Failure({ message: "the answer broke off before its end", hint });
}

/** By a message, since timers are slowed in a tab that is hidden. */
function yieldToPage() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}

/**
 * Reads the rows from `start`, and keeps the first of them.
 * @param {string} text
 * @param {number} start
 * @param {Column[]} columns
 * @returns {Promise<{rows: Cell[][], count: number, rest: string}>} `rest` follows the rows.
 */
async function readRows(text, start, columns) {
  const rows = [];
  let count = 0;
  let index = start;
  let sliceEnd = start + SLICE_LENGTH;
  while (text[index] === "[") {
    if (index > sliceEnd) {
      await yieldToPage();
      sliceEnd = index + SLICE_LENGTH;
    }
    const end = endOfValue(text, index);
    if (end < 0) {
      return { rows, count, rest: "" };
    }
    if (++count <= MAX_ROWS) {
      const sources = itemsOf(text.slice(index, end));
      rows.push(sources.map((source, position) => cellOf(source, columns[position]?.type)));
    }
    index = text[end] === "," ? end + 1 : end;
  }
  return { rows, count, rest: text.slice(index + 1) };
}

/**
 * Rejects with a Failure for an answer that ends in an error, or has no end.
 * @param {string} text The body of a 200 from /query.
 * @param {boolean} wasStopped Whether it was the reader who cut it short.
 * @returns {Promise<Answer>}
 */
export async function parseAnswer(text, wasStopped) {
  if (text.startsWith('{"command":') && text.endsWith("}\n")) {
    return { columns: [], rows: [], isCut: false, .../** @type {Summary} */ (parseRoughly(text)) };
  }
  const columnsEnd = text.startsWith(BEFORE_COLUMNS) ? endOfValue(text, BEFORE_COLUMNS.length) : -1;
  if (columnsEnd < 0) {
    throw brokenOff();
  }

  const columns = /** @type {Column[]} */ (
    parseRoughly(text.slice(BEFORE_COLUMNS.length, columnsEnd))
  );
  const { rows, count, rest } = await readRows(text, columnsEnd + BEFORE_ROWS.length, columns);
  const partial = "The rows that came before are not shown, since they are not the whole result.";
  if (!rest.endsWith("}\n")) {
    if (!wasStopped) {
      throw brokenOff(partial);
    }
    return { columns, rows, isCut: true };
  }

  const { error, ...summary } = /** @type {Summary & {error?: Details}} */ (
    parseRoughly(`{${rest.slice(1)}`)
  );
  if (error) {
    throw new Failure({ hint: partial, ...error });
  }
  return { columns, rows, isCut: count > rows.length, ...summary };
}
