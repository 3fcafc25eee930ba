// JSON.parse rounds numbers to doubles, which would turn one 64-bit ID into another. These cut JSON
// into the source text of its parts instead. They trust the server to write it well formed.

/**
 * The index after the string that opens at `start`, or -1 if the text ends first.
 * @param {string} text
 * @param {number} start
 */
function endOfString(text, start) {
  for (let index = start + 1; index < text.length; index++) {
    if (text[index] === "\\") {
      index++;
    } else if (text[index] === '"') {
      return index + 1;
    }
  }
  return -1;
}

/**
 * The index of the comma, colon or bracket that follows the value at `start`, or -1 if the text
 * ends first.
 * @param {string} text
 * @param {number} start
 */
export function endOfValue(text, start) {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') {
      index = endOfString(text, index) - 1;
      if (index < 0) {
        return -1;
      }
    } else if (character === "[" || character === "{") {
      depth++;
    } else if (character === "]" || character === "}") {
      if (depth-- === 0) {
        return index;
      }
    } else if (depth === 0 && (character === "," || character === ":")) {
      return index;
    }
  }
  return -1;
}

/**
 * The source of each element of a whole array; for an object, of its names and values in turn.
 * @param {string} text
 */
export function itemsOf(text) {
  const items = [];
  let start = 1;
  while (start < text.length - 1) {
    const end = endOfValue(text, start);
    if (end < 0) {
      throw new SyntaxError("the JSON is cut short");
    }
    items.push(text.slice(start, end).trim());
    start = end + 1;
  }
  return items;
}

/**
 * The source of each member of a whole object, by its name.
 * @param {string} text
 */
export function membersOf(text) {
  const items = itemsOf(text);
  /** @type {Map<string, string>} */
  const members = new Map();
  for (let index = 0; index < items.length; index += 2) {
    members.set(String(JSON.parse(items[index] ?? "")), items[index + 1] ?? "");
  }
  return members;
}

/**
 * JSON.parse, for what holds no value of a table. The caller says what type it has.
 * @param {string} text
 * @returns {unknown}
 */
export function parseRoughly(text) {
  return JSON.parse(text);
}
