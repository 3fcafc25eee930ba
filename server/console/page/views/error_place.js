import { element, visibleText } from "../dom.js";

/** How much of a long line is shown on each side of the error. */
const CONTEXT_CHARACTERS = 60;

/**
 * Finds the word or sign at an error's position.
 * @param {string} sql
 * @param {number} position In characters from 1. A string's indexes count some of them twice.
 * @returns {{start: number, end: number, excerpt: HTMLElement}} With indexes into `sql`.
 */
export function placeOfError(sql, position) {
  const before = Array.from(sql)
    .slice(0, position - 1)
    .join("");
  const [word = ""] =
    /^([\p{L}\p{N}_]+|"[^"\n]*"|'[^'\n]*'|.)/u.exec(sql.slice(before.length)) ?? [];
  const end = before.length + word.length;

  const lines = before.split("\n");
  const left = Array.from(lines.at(-1) ?? "");
  const right = Array.from(sql.slice(end).split("\n", 1)[0] ?? "");
  const excerpt = element(
    "div",
    { class: "excerpt" },
    element("span", {}, `Line ${lines.length}, column ${left.length + 1}`),
    element(
      "pre",
      {},
      left.length > CONTEXT_CHARACTERS && "…",
      visibleText(left.slice(-CONTEXT_CHARACTERS).join(""), "\t"),
      element("mark", {}, word || " "),
      visibleText(right.slice(0, CONTEXT_CHARACTERS).join(""), "\t"),
      right.length > CONTEXT_CHARACTERS && "…",
    ),
  );
  return { start: before.length, end, excerpt };
}
