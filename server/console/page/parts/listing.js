import { button, element, fill } from "../dom.js";
import { formatCount } from "../text/amounts.js";
import { walkByArrows } from "./arrow_keys.js";

const MAX_ROWS_ON_PAGE = 200;
const MAX_CELLS_ON_PAGE = 4000;

/**
 * @template Item
 * @typedef {object} Layout
 * @property {string} kind The class of the table.
 * @property {string} label Its name for a screen reader.
 * @property {HTMLElement[]} headings
 * @property {(item: Item) => HTMLElement[]} cellsOf
 * @property {(item: Item) => Node} [detailsOf] What opens under a row, at a click or Enter.
 */

/**
 * @param {HTMLTableRowElement} row
 * @param {() => Node} makeDetails
 */
function makeOpenable(row, makeDetails) {
  /** @type {HTMLElement | undefined} */
  let details;
  const toggle = () => {
    if (details) {
      details.remove();
      details = undefined;
    } else {
      const cell = element("td", { colspan: String(row.cells.length) }, makeDetails());
      details = element("tr", { class: "details" }, cell);
      row.after(details);
    }
    row.setAttribute("aria-expanded", String(details !== undefined));
  };

  row.setAttribute("aria-expanded", "false");
  row.addEventListener("click", () => {
    // The click that ends a selection is for copying.
    if (!getSelection()?.toString()) {
      toggle();
    }
  });
  row.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      toggle();
    }
  });
}

/**
 * A table that draws one page of its items at a time, so that their number does not matter.
 * @template Item
 * @param {Item[]} items
 * @param {Layout<Item>} layout
 */
export function listing(items, { kind, label, headings, cellsOf, detailsOf }) {
  const pageSize = Math.min(MAX_ROWS_ON_PAGE, Math.ceil(MAX_CELLS_ON_PAGE / headings.length));
  const lastStart = Math.max(0, Math.ceil(items.length / pageSize) - 1) * pageSize;
  const body = element("tbody", {});
  const head = element("thead", {}, element("tr", {}, ...headings));
  const table = element("table", { class: kind, "aria-label": label }, head, body);
  const scroller = element("div", { class: "scroller" }, table);
  const range = element("span", { role: "status" });
  let start = 0;

  /** @param {number} wanted */
  const turnTo = (wanted) => {
    start = Math.max(0, Math.min(wanted, lastStart));
    const rows = items.slice(start, start + pageSize).map((item) => {
      const row = element("tr", {}, ...cellsOf(item));
      if (detailsOf) {
        makeOpenable(row, () => detailsOf(item));
      }
      return row;
    });
    fill(body, ...rows);
    if (detailsOf) {
      walkByArrows(body, rows);
    }
    scroller.scrollTop = 0;
    const [first, last] = [formatCount(start + 1), formatCount(start + rows.length)];
    fill(range, `${first} to ${last} of ${formatCount(items.length)}`);
  };
  turnTo(0);

  const pager = element(
    "div",
    { class: "pager" },
    range,
    button("First", () => turnTo(0), "quiet"),
    button("Previous", () => turnTo(start - pageSize), "quiet"),
    button("Next", () => turnTo(start + pageSize), "quiet"),
    button("Last", () => turnTo(lastStart), "quiet"),
  );
  return element("div", {}, scroller, lastStart > 0 && pager);
}
