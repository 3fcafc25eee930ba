import { element, group, visibleText } from "../dom.js";
import { linkTo } from "../places.js";
import { countOf } from "../text/amounts.js";

/** @import { Cell, Column } from "../client/answer.js" */

const MAX_PREVIEW_LENGTH = 300;
const MAX_DETAIL_LENGTH = 50_000;
/** One word with a digit or an at-sign in it. */
const LIKE_AN_ID = /^(?=.*[\d@])[\w.:@/+=-]{4,200}$/;
const SEARCHED_TYPE = /^(text|character varying|integer|bigint|uuid|inet)/;

/**
 * The first `length` code units, or one fewer where that would halve a character.
 * @param {string} text
 * @param {number} length
 */
export function startOf(text, length) {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

/**
 * @param {string} text
 * @param {string} sought Is marked where `find_id` would find it. May be empty.
 * @param {string} [kept] As for visibleText.
 */
function marked(text, sought, kept) {
  const fragment = group();
  const isInToken = (/** @type {number} */ index) => /[A-Za-z0-9]/.test(text.charAt(index));
  let shown = 0;
  let start = sought ? text.indexOf(sought) : -1;
  for (; start >= 0; start = text.indexOf(sought, Math.max(shown, start + 1))) {
    if (!isInToken(start - 1) && !isInToken(start + sought.length)) {
      fragment.append(visibleText(text.slice(shown, start), kept), element("mark", {}, sought));
      shown = start + sought.length;
    }
  }
  fragment.append(visibleText(text.slice(shown), kept));
  return fragment;
}

/** @param {Cell} cell NULL or the empty text, which must look like no other value. */
function placeholder(cell) {
  return element("span", { class: "absent" }, cell === null ? "NULL" : "empty");
}

/**
 * The start of a value, on one line.
 * @param {Cell} cell
 * @param {string} [sought]
 */
export function preview(cell, sought = "") {
  if (!cell) {
    return placeholder(cell);
  }
  const start = startOf(cell, MAX_PREVIEW_LENGTH);
  return group(marked(start, sought), start.length < cell.length && "…");
}

/**
 * @param {Cell} cell
 * @param {Column} column
 * @param {string} sought
 */
function inFull(cell, column, sought) {
  if (!cell) {
    return placeholder(cell);
  }
  if (cell !== sought && LIKE_AN_ID.test(cell) && SEARCHED_TYPE.test(column.type)) {
    return element("a", { href: linkTo("find", cell), title: "Find this everywhere" }, cell);
  }
  const start = startOf(cell, MAX_DETAIL_LENGTH);
  const omission = `cut after ${countOf(MAX_DETAIL_LENGTH, "character")}; the export has it all`;
  return group(
    marked(start, sought, "\n\t"),
    start.length < cell.length && element("span", { class: "absent" }, omission),
  );
}

/**
 * Every value of a row, under its column's name.
 * @param {Column[]} columns
 * @param {Cell[]} row
 * @param {string} [sought]
 */
export function rowDetails(columns, row, sought = "") {
  const pairs = columns.flatMap((column, position) => [
    element("dt", { title: column.type }, column.name),
    element("dd", {}, inFull(row[position] ?? null, column, sought)),
  ]);
  return element("dl", {}, ...pairs);
}
