// What the browser keeps between visits. Its storage may be full or switched off, and the console
// then works on without it.

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`winnow.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value Null forgets it.
 */
export function remember(key, value) {
  try {
    if (value === null) {
      localStorage.removeItem(`winnow.${key}`);
    } else {
      localStorage.setItem(`winnow.${key}`, value);
    }
  } catch {
    // Nothing that is kept is needed.
  }
}
