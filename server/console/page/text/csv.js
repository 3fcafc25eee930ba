import { holdsNumbers } from "./values.js";

/** @import { Cell, Rows } from "../client/answer.js" */

/** Without it, Excel reads the file in the machine's code page. */
const BYTE_ORDER_MARK = "\uFEFF";
const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
/** Spreadsheets may trim a cell first, and some take the full-width signs as well. */
const FORMULA = /^([\t\r\n]|\s*[=+\-@＝＋－＠])/;
/** One that splits at semicolons or tabs ignores the quotes, so a cell may also begin inside them. */
const INNER_FORMULA = /([;\t\r\n])(?=(?:[^\S\t\r\n]|")*[=+\-@＝＋－＠])/g;

/** @param {string} text */
function textField(text) {
  const guard = FORMULA.test(text) && !NUMBER.test(text) ? "'" : "";
  return `"${guard}${text.replace(INNER_FORMULA, "$1'").replaceAll('"', '""')}"`;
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
  // Readers skip a blank line, and the row would be lost.
  return BYTE_ORDER_MARK + lines.map((fields) => `${fields.join(",") || '""'}\r\n`).join("");
}
