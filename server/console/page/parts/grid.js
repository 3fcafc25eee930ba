import { button, element } from "../dom.js";
import { countOf } from "../text/amounts.js";
import { toCsv } from "../text/csv.js";
import { holdsNumbers } from "../text/values.js";
import { card } from "./card.js";
import { preview, rowDetails } from "./cells.js";
import { listing } from "./listing.js";

/** @import { Rows } from "../client/answer.js" */
/** @import { Child } from "../dom.js" */

/** The browser reads the file's URL some time after the click. */
const DOWNLOAD_GRACE_MS = 60_000;

/**
 * @param {Rows} table
 * @param {string} fileName
 */
function download(table, fileName) {
  const url = URL.createObjectURL(new Blob([toCsv(table)], { type: "text/csv;charset=utf-8" }));
  element("a", { href: url, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_GRACE_MS);
}

/**
 * Rows to read and to export.
 * @param {Rows & {isCut: boolean}} table
 * @param {{title: Child, caption: Child, fileStem: string, sought?: string}} options
 */
export function grid(table, { title, caption, fileStem, sought }) {
  const { columns, rows, isCut } = table;
  const classes = columns.map((column) => (holdsNumbers(column) ? "number" : ""));
  const label = isCut ? `Export these ${countOf(rows.length, "row")}` : "Export CSV";
  const action = button(label, () => download(table, `${fileStem}${isCut ? "-partial" : ""}.csv`));

  return card(
    "rows",
    { title, caption, action },
    listing(rows, {
      kind: "values",
      label: "Rows",
      headings: columns.map(({ name, type }, position) =>
        element("th", { class: classes[position] ?? "", title: type }, name),
      ),
      cellsOf: (row) =>
        row.map((cell, position) =>
          element("td", { class: classes[position] ?? "" }, preview(cell, sought)),
        ),
      detailsOf: (row) => rowDetails(columns, row, sought),
    }),
  );
}
