// Joins the views to the URL and the keyboard, once it is known who the user is.

import { byId, fill } from "./dom.js";
import { problem } from "./parts/notes.js";
import { currentPlace, goTo } from "./places.js";
import { startTheme } from "./theme.js";
import * as find from "./views/find.js";
import * as loads from "./views/loads.js";
import { signIn, signOut } from "./views/sign_in.js";
import * as sql from "./views/sql.js";
import * as tables from "./views/tables.js";

/** @import { Client } from "./client/client.js" */
/** @import { Session } from "./views/sign_in.js" */

const VIEWS = { find, sql, tables };

/**
 * SQL runs only when the user says so.
 * @param {Client} client
 */
function refreshCurrentView(client) {
  const { view, subject } = currentPlace();
  if (view !== "sql") {
    VIEWS[view].refresh(client, subject);
  }
}

/** @param {Client} client */
function showCurrentPlace(client) {
  const { view, subject } = currentPlace();
  for (const name of Object.keys(VIEWS)) {
    byId(`${name}-view`, HTMLElement).hidden = name !== view;
    byId(`${name}-tab`, HTMLElement).ariaCurrent = name === view ? "page" : null;
  }
  VIEWS[view].focus(subject);
  refreshCurrentView(client);
  if (view === "find") {
    // The tab leads back to the last look-up.
    byId("find-tab", HTMLAnchorElement).hash = location.hash || "find";
  }
}

/** @param {Event} event */
function isInField({ target }) {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { view, subject } = currentPlace();
  /** @type {Record<string, (() => void) | undefined>} */
  const shortcuts = {
    "/": () => (view === "find" ? find.focus(subject) : byId("find-tab", HTMLElement).click()),
    s: () => goTo("sql"),
    t: () => goTo("tables"),
    l: loads.chooseFiles,
  };
  const shortcut = shortcuts[event.key];

  if (event.key === "Escape" && VIEWS[view].pane.isBusy) {
    VIEWS[view].pane.cancel();
  } else if (event.key === "Escape" && isInField(event)) {
    /** @type {HTMLElement} */ (event.target).blur();
  } else if (shortcut && !isInField(event) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    shortcut();
  }
}

/**
 * One word that is pasted anywhere is looked up.
 * @param {ClipboardEvent} event
 */
function onPaste(event) {
  const text = event.clipboardData?.getData("text").trim();
  if (text && !/\s/.test(text) && !isInField(event)) {
    event.preventDefault();
    goTo("find", text);
  }
}

/** @param {Session} session */
function start({ client, user, hasLogin }) {
  for (const part of document.querySelectorAll("[data-needs-session]")) {
    part.removeAttribute("hidden");
  }
  byId("account", HTMLElement).hidden = !hasLogin;
  fill(byId("user", HTMLElement), user);
  byId("sign-out", HTMLButtonElement).addEventListener("click", signOut);

  find.start();
  sql.start(client, user);
  loads.start(client, () => refreshCurrentView(client));
  addEventListener("keydown", onKey);
  addEventListener("paste", onPaste);
  addEventListener("hashchange", () => showCurrentPlace(client));
  showCurrentPlace(client);
}

startTheme();
signIn().then(start, (/** @type {unknown} */ error) => {
  fill(byId("start-failure", HTMLElement), problem(error));
});
