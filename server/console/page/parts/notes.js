import { Failure } from "../client/failure.js";
import { element } from "../dom.js";

/** @import { Child } from "../dom.js" */

/** @param {Child[]} children */
export function note(...children) {
  return element("p", { class: "note", role: "status" }, ...children);
}

/**
 * For what makes a result less than it seems.
 * @param {Child[]} children
 */
export function warning(...children) {
  return element("p", { class: "note warning", role: "status" }, ...children);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function emptyState(title, ...children) {
  return element(
    "div",
    { class: "empty", role: "status" },
    element("h2", {}, title),
    element("p", {}, ...children),
  );
}

/**
 * @param {unknown} error
 * @param {Child} [context] Where it happened.
 */
export function problem(error, context) {
  if (!(error instanceof Failure)) {
    // A fault of the page itself belongs in the browser's console too.
    reportError(error);
  }
  const { message, code, hint } =
    error instanceof Failure ? error : new Failure({ message: String(error) });
  return element(
    "div",
    { class: "problem", role: "alert" },
    element("p", {}, element("strong", {}, message), code && element("code", {}, code)),
    context,
    hint && element("p", {}, hint),
  );
}
