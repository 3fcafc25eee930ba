import { Failure } from "../client/failure.js";
import { byId } from "../dom.js";
import { problem } from "../parts/notes.js";
import { Pane } from "../parts/pane.js";
import { goTo } from "../places.js";
import { placeOfError } from "./error_place.js";
import { StatementHistory } from "./history.js";
import { sqlResult } from "./sql_result.js";

/** @import { Client } from "../client/client.js" */

export const pane = new Pane(
  byId("sql-result", HTMLElement),
  "Cancelled. A statement that changes data may have committed first.",
);
const editor = byId("sql-editor", HTMLTextAreaElement);
const form = byId("sql-form", HTMLFormElement);

/**
 * @param {Client} client
 * @param {string} sql
 * @param {AbortSignal} signal
 */
async function execute(client, sql, signal) {
  try {
    return sqlResult(await client.query(sql, [], signal));
  } catch (error) {
    if (!(error instanceof Failure && error.position)) {
      throw error;
    }
    const { start, end, excerpt } = placeOfError(sql, error.position);
    if (editor.value === sql) {
      editor.focus();
      editor.setSelectionRange(start, end);
    }
    return problem(error, excerpt);
  }
}

export function focus() {
  editor.focus();
}

/**
 * For a statement that the console has written, at the user's request. While another is running,
 * it shows that one.
 * @param {string} sql
 */
export function showAndRun(sql) {
  goTo("sql");
  // Otherwise the result of the running statement would appear under this one.
  if (!pane.isBusy) {
    editor.value = sql;
    form.requestSubmit();
  }
}

/**
 * @param {Client} client
 * @param {string} user
 */
export function start(client, user) {
  const history = new StatementHistory(user, (sql) => {
    editor.value = sql;
    editor.focus();
  });
  byId("clear-history", HTMLButtonElement).addEventListener("click", () => history.clear());
  addEventListener("storage", () => history.draw());

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const sql = editor.value;
    // To replace a running statement would hide whether it has changed anything.
    if (sql.trim() && !pane.isBusy) {
      history.add(sql);
      pane.run((signal) => execute(client, sql, signal));
    }
  });
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      if (!event.repeat) {
        form.requestSubmit();
      }
    }
  });
}
