/**
 * Makes the items of a list one stop of the Tab key, among which the arrows, Home and End move.
 * Call it again when the items have changed.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} items
 */
export function walkByArrows(list, items) {
  /** @param {EventTarget | null | undefined} stop */
  const makeStop = (stop) => {
    for (const item of items) {
      item.tabIndex = item === stop ? 0 : -1;
    }
  };
  makeStop(items[0]);
  for (const item of items) {
    item.onfocus = () => makeStop(item);
  }

  list.onkeydown = (event) => {
    const index = items.findIndex((item) => item === event.target);
    /** @type {Record<string, number | undefined>} */
    const moves = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: items.length - 1 };
    const next = items[moves[event.key] ?? -1];
    if (index >= 0 && next) {
      event.preventDefault();
      next.focus();
    }
  };
}
