import { holdsNumbers } from "./values.js";

/** @import { Cell, Rows } from "../client/answer.js" */

/** Without it, Excel reads the file in the machine's code page. */
const BYTE_ORDER_MARK = "\uFEFF";
const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
/** Spreadsheets may trim a cell first, and some take the full-width signs as well. */
const FORMULA = /^([\t\r\n]|\s*[=+\-@＝＋－＠])/;

/**
 * Text is always in quotes, since a spreadsheet may also split at semicolons and tabs.
 * @param {string} text
 */
function textField(text) {
  const guard = FORMULA.test(text) && !NUMBER.test(text) ? "'" : "";
  return `"${guard}${text.replaceAll('"', '""')}"`;
}

/**
 * @param {Cell} cell
 * @param {boolean | undefined} isInNumberColumn
 */
function field(cell, isInNumberColumn) {
  if (cell === null) {
    return "";
  }
  return isInNumberColumn && NUMBER.test(cell) ? cell : textField(cell);
}

/**
 * CSV for a spreadsheet: what it would take for a formula gets an apostrophe in front.
 * @param {Rows} table
 */
export function toCsv({ columns, rows }) {
  const areNumbers = columns.map(holdsNumbers);
  const lines = [
    columns.map((column) => textField(column.name)),
    ...rows.map((row) => row.map((cell, position) => field(cell, areNumbers[position]))),
  ];
  return BYTE_ORDER_MARK + lines.map((fields) => `${fields.join(",")}\r\n`).join("");
}
