// The only way in which strings reach the page: as text nodes, with nothing in them left unseen.

/** @typedef {Node | string | false | null | undefined} Child What is not a node or text is left out. */

/** Controls, and what is invisible, passes for a space, or reorders the text around it. */
const UNSEEN = /((?! )[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}])/u;
const ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

/** @param {string} character */
function symbolFor(character) {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  const symbol = document.createElement("span");
  symbol.className = "control";
  symbol.textContent = ESCAPES.get(character) ?? `U+${digits}`;
  return symbol;
}

/**
 * @param {string} text
 * @param {string} [kept] Controls that may act as they do, such as the line feed.
 */
export function visibleText(text, kept = "") {
  const fragment = document.createDocumentFragment();
  text.split(UNSEEN).forEach((part, index) => {
    fragment.append(index % 2 === 0 || kept.includes(part) ? part : symbolFor(part));
  });
  return fragment;
}

/**
 * Replaces the children of `parent`.
 * @param {Element | DocumentFragment} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) {
      parent.append(typeof child === "string" ? visibleText(child) : child);
    }
  }
}

/** @param {Child[]} children */
export function group(...children) {
  const fragment = document.createDocumentFragment();
  fill(fragment, ...children);
  return fragment;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  fill(made, ...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {string} [kind] A class of controls.css.
 */
export function button(label, action, kind = "") {
  const made = element("button", { type: "button", class: kind }, label);
  made.addEventListener("click", action);
  return made;
}

/**
 * Hands numbers to the style sheet as custom properties; the policy forbids a style attribute.
 * @param {HTMLElement} target
 * @param {Record<string, number>} numbers
 */
export function measured(target, numbers) {
  for (const [name, value] of Object.entries(numbers)) {
    target.style.setProperty(`--${name}`, String(value));
  }
  return target;
}

/**
 * An element of index.html.
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new TypeError(`the page has no ${kind.name} #${id}`);
  }
  return found;
}
