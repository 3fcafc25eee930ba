import { button, byId, element, group, measured } from "../dom.js";
import { card } from "../parts/card.js";
import { preview } from "../parts/cells.js";
import { listing } from "../parts/listing.js";
import { emptyState, warning } from "../parts/notes.js";
import { Pane } from "../parts/pane.js";
import { linkTo } from "../places.js";
import { countOf, formatBytes, formatCount, formatPercent } from "../text/amounts.js";
import { quoteName } from "../text/names.js";
import { showAndRun } from "./sql.js";

/** @import { Answer } from "../client/answer.js" */
/** @import { Client } from "../client/client.js" */
/** @import { Child } from "../dom.js" */

/** @typedef {{kind: string, show: (cell: string) => Child}} Style */

/** @type {Style} */
const TEXT = { kind: "", show: preview };
/** @type {Style} */
const LINK = { kind: "", show: (name) => element("a", { href: linkTo("tables", name) }, name) };
/** @type {Style} */
const COUNT = { kind: "number", show: (cell) => formatCount(Number(cell)) };
/** @type {Style} */
const BYTES = { kind: "number", show: (cell) => formatBytes(Number(cell)) };
/** @type {Style} */
const RATE = { kind: "number", show: (cell) => formatPercent(Number(cell)) };
/** @type {Style} */
const SHARE = {
  kind: "meter",
  show: (cell) => measured(element("span", {}), { share: Number(cell) }),
};

/** @typedef {{title: string, sql: string, styles: Style[]}} Report It has a style for each column. */

/** @type {Report} */
const TABLES = {
  title: "Tables",
  sql: `SELECT table_name AS "Table", row_count AS "Rows", deleted_rows AS "Deleted",
          partitions AS "Partitions", retention AS "Retention", bytes AS "Size",
          bytes::float8 / nullif(max(bytes) OVER (), 0) AS "Beside the largest"
        FROM system.tables ORDER BY table_name`,
  styles: [LINK, COUNT, COUNT, COUNT, TEXT, BYTES, SHARE],
};

/** @type {Report} */
const COLUMNS = {
  title: "Columns and their filters",
  sql: `SELECT c.column_name AS "Column", c.type AS "Type",
          CASE WHEN c.is_time_column THEN 'time column' WHEN c.indexed THEN 'indexed' END AS "Use",
          sum(f.bytes) FILTER (WHERE f.kind = 'value') AS "Value filters",
          sum(f.bytes) FILTER (WHERE f.kind = 'inner') AS "Inner filters",
          max(f.expected_false_rate) AS "Worst false rate",
          nullif(count(*) FILTER (WHERE f.capped), 0) AS "Capped"
        FROM system.columns c LEFT JOIN system.bloom_filters f USING (table_name, column_name)
        WHERE c.table_name = $1
        GROUP BY c.position, c.column_name, c.type, c.is_time_column, c.indexed
        ORDER BY c.position`,
  styles: [TEXT, TEXT, TEXT, BYTES, BYTES, RATE, COUNT],
};

/** @type {Report} */
const PARTITIONS = {
  title: "Partitions",
  sql: `SELECT partition_id AS "Partition", min_time AS "From", max_time AS "To",
          row_count AS "Rows", deleted_rows AS "Deleted", data_bytes AS "Data",
          index_bytes AS "Index", manifest_bytes AS "Manifest", format_version AS "Format",
          fault AS "Fault"
        FROM system.partitions WHERE table_name = $1 ORDER BY max_time DESC, partition_id DESC`,
  styles: [TEXT, TEXT, TEXT, COUNT, COUNT, BYTES, BYTES, BYTES, COUNT, TEXT],
};

const SUMMARY = `SELECT row_count, partitions, bytes,
    (SELECT column_name FROM system.columns WHERE table_name = $1 AND is_time_column)
  FROM system.tables WHERE table_name = $1`;

export const pane = new Pane(byId("tables-result", HTMLElement));

/**
 * @param {Report} report
 * @param {Answer} answer
 */
function reportCard({ title, styles }, { columns, rows, isCut }) {
  return card(
    "report",
    { title, caption: formatCount(rows.length) },
    isCut && warning("There are more than these."),
    listing(rows, {
      kind: "values",
      label: title,
      headings: styles.map(({ kind }, position) =>
        element("th", { class: kind }, columns[position]?.name),
      ),
      cellsOf: (row) =>
        styles.map(({ kind, show }, position) => {
          const cell = row[position];
          return element("td", { class: kind }, cell && show(cell));
        }),
    }),
  );
}

/**
 * @param {Client} client
 * @param {AbortSignal} signal
 */
async function allTables(client, signal) {
  const answer = await client.query(TABLES.sql, [], signal);
  return answer.rows.length > 0
    ? reportCard(TABLES, answer)
    : emptyState("There are no tables yet", "Drop a file on this page, and it becomes one.");
}

/**
 * @param {Client} client
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function oneTable(client, name, signal) {
  const ask = (/** @type {string} */ sql) => client.query(sql, [name], signal);
  const [summary] = (await ask(SUMMARY)).rows;
  if (!summary) {
    return emptyState("There is no such table", name);
  }
  const [rows, partitions, bytes, timeColumn] = summary;
  const facts = [
    countOf(Number(rows), "row"),
    countOf(Number(partitions), "partition"),
    formatBytes(Number(bytes)),
  ];
  const order = timeColumn ? ` ORDER BY ${quoteName(timeColumn)} DESC NULLS LAST` : "";
  const sample = `SELECT * FROM public.${quoteName(name)}${order} LIMIT 100`;

  return group(
    element(
      "header",
      { class: "title" },
      element("h2", {}, element("a", { href: linkTo("tables") }, "Tables"), " / ", name),
      element("p", {}, facts.join(" · ")),
      button("Show rows", () => showAndRun(sample)),
    ),
    reportCard(COLUMNS, await ask(COLUMNS.sql)),
    reportCard(PARTITIONS, await ask(PARTITIONS.sql)),
  );
}

/**
 * @param {Client} client
 * @param {string} name Empty for the list of all.
 */
export function refresh(client, name) {
  pane.run((signal) => (name ? oneTable(client, name, signal) : allTables(client, signal)));
}

export function focus() {
  byId("tables-view", HTMLElement).focus();
}
