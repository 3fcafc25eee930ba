import { element } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} Heading
 * @property {Child} title
 * @property {Child} [caption]
 * @property {Child} [action]
 */

/**
 * @param {string} kind Its class.
 * @param {Heading} heading
 * @param {Child[]} children
 */
export function card(kind, { title, caption, action }, ...children) {
  const header = element("header", {}, element("h2", {}, title), element("p", {}, caption), action);
  return element("section", { class: `card ${kind}` }, header, ...children);
}

/**
 * Cards side by side, where there is room.
 * @param {Child[]} cards
 */
export function cardRow(...cards) {
  return element("div", { class: "card-row" }, ...cards);
}
