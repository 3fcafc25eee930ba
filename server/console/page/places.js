// Where in the console one is, as the URL's fragment has it: #find=ID, #sql, #tables=NAME. The
// fragment never reaches a server or a proxy's log. No place holds SQL, so no link can run any.

/** @typedef {"find" | "sql" | "tables"} ViewName */

/**
 * @param {ViewName} view
 * @param {string} [subject]
 */
export function linkTo(view, subject) {
  return subject ? `#${view}=${encodeURIComponent(subject.toWellFormed())}` : `#${view}`;
}

/** @param {string} text */
function decodeLeniently(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @returns {{view: ViewName, subject: string}} */
export function currentPlace() {
  const [, view, subject = ""] = /^#(\w+)(?:=(.*))?$/s.exec(location.hash) ?? [];
  if (view === "find" || view === "tables") {
    return { view, subject: decodeLeniently(subject) };
  }
  return { view: view === "sql" ? view : "find", subject: "" };
}

/**
 * Opens the place at once, and afresh if it is the current one.
 * @param {ViewName} view
 * @param {string} [subject]
 */
export function goTo(view, subject) {
  if (location.hash !== linkTo(view, subject)) {
    history.pushState(null, "", linkTo(view, subject));
  }
  dispatchEvent(new HashChangeEvent("hashchange"));
}
