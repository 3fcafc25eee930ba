import { byId, element, group } from "../dom.js";
import { cardRow } from "../parts/card.js";
import { funnel } from "../parts/funnel.js";
import { grid } from "../parts/grid.js";
import { histogram } from "../parts/histogram.js";
import { emptyState, note, warning } from "../parts/notes.js";
import { Pane } from "../parts/pane.js";
import { goTo, linkTo } from "../places.js";
import { countOf, formatCount, formatDuration } from "../text/amounts.js";
import { spansOf } from "../traces/spans.js";
import { waterfall } from "../traces/waterfall.js";
import { foundTables } from "./found_rows.js";

/** @import { Client } from "../client/client.js" */
/** @import { FoundTable } from "./found_rows.js" */

/** With no ORDER BY, the search for something common ends here and does not read every table. */
const MAX_HITS = 10_000;
const SEARCH = `SELECT table_name, column_name, "time", "row" FROM find_id($1) LIMIT ${MAX_HITS + 1}`;
const CATALOG = "SELECT table_name, column_name, type FROM system.columns ORDER BY position";

export const pane = new Pane(byId("find-result", HTMLElement));
const box = byId("find-box", HTMLInputElement);

/**
 * @param {Client} client
 * @param {AbortSignal} signal
 */
async function welcome(client, signal) {
  const { rows } = await client.query("SELECT 1 FROM system.tables LIMIT 1", [], signal);
  if (rows.length === 0) {
    return emptyState(
      "There are no tables yet",
      "Drop a file of CSV, JSON or log lines on this page, and it becomes one.",
    );
  }
  return emptyState(
    "Paste an ID",
    "A trace, a user, an order or an address is found in every table, inside messages and JSON too, with no time range.",
  );
}

/**
 * @param {FoundTable} table
 * @param {string} id
 * @param {boolean} isCut
 */
function tableCards(table, id, isCut) {
  const title = element("a", { href: linkTo("tables", table.name) }, table.name);
  const caption = `${countOf(table.rows.length, "row")}, found in ${table.matchedColumns.join(", ")}`;
  // Only a trace's own ID finds all its spans. Any other would draw a trace with holes.
  const spans = spansOf(table).filter((span) => span.trace === id);
  return group(
    waterfall(table.columns, spans, isCut),
    grid({ ...table, isCut }, { title, caption, fileStem: table.name, sought: id }),
  );
}

/**
 * @param {Client} client
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function search(client, id, signal) {
  const answer = await client.query(SEARCH, [id], signal);
  const catalog = await client.query(CATALOG, [], signal);
  const isCut = answer.isCut || answer.rows.length > MAX_HITS;
  const hits = answer.rows.slice(0, MAX_HITS);
  const { statistics } = answer;
  if (hits.length === 0 && !isCut) {
    return group(
      emptyState(
        "No row has this ID",
        "It must be there whole and in the same case, in a column that is indexed.",
      ),
      cardRow(funnel(statistics)),
    );
  }

  const tables = foundTables(hits, catalog.rows);
  const times = tables.flatMap((table) => table.times);
  const summary = `${countOf(times.length, "row")} in ${countOf(tables.length, "table")}`;
  return group(
    isCut
      ? warning(
          element("strong", {}, `Only ${summary} are shown.`),
          ` The search stopped at ${formatCount(hits.length)} matches. There are more, maybe earlier and in other tables.`,
        )
      : note(
          element("strong", {}, summary),
          statistics && ` · ${formatDuration(statistics.elapsed_ms * 1e6)}`,
        ),
    cardRow(histogram("Rows over time", times), funnel(statistics)),
    ...tables.map((table) => tableCards(table, id, isCut)),
  );
}

/**
 * @param {Client} client
 * @param {string} subject
 */
export function refresh(client, subject) {
  const id = subject.trim();
  pane.run((signal) => (id ? search(client, id, signal) : welcome(client, signal)));
}

/** @param {string} subject */
export function focus(subject) {
  box.value = subject;
  box.focus();
  box.select();
}

export function start() {
  byId("find-form", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    goTo("find", box.value.trim());
  });
  box.addEventListener("input", (event) => {
    if (event instanceof InputEvent && event.inputType === "insertFromPaste") {
      goTo("find", box.value.trim());
    }
  });
}
