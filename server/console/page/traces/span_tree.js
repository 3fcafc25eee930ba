import { compareTimes } from "../text/values.js";

/** @import { Span } from "./spans.js" */

/**
 * @typedef {object} PlacedSpan
 * @property {Span} span
 * @property {number} depth
 * @property {string} [flaw] Why it is at the top although it names a parent.
 */

/**
 * Every span once: each after its parent, and siblings by their start.
 * @param {Span[]} spans
 */
export function inTreeOrder(spans) {
  const byStart = spans.toSorted((left, right) => compareTimes(left.start, right.start));
  // A span that was delivered twice has its children under the first copy.
  const byId = new Map(byStart.toReversed().map((span) => [span.id, span]));
  const parentOf = (/** @type {Span} */ span) =>
    span.parent === null ? undefined : byId.get(span.parent);
  const children = Map.groupBy(byStart, parentOf);

  /** @type {Map<Span, PlacedSpan>} */
  const placed = new Map();
  /** @param {PlacedSpan} top */
  const placeSubtree = (top) => {
    // A chain of spans may be deeper than the call stack.
    const pending = [top];
    for (let next = pending.pop(); next; next = pending.pop()) {
      placed.set(next.span, next);
      for (const span of children.get(next.span)?.toReversed() ?? []) {
        if (!placed.has(span)) {
          pending.push({ span, depth: next.depth + 1 });
        }
      }
    }
  };

  for (const span of children.get(undefined) ?? []) {
    placeSubtree({ span, depth: 0, flaw: span.parent === null ? undefined : "parent missing" });
  }
  // What is left hangs from a cycle, which is opened where the way up first meets itself.
  for (let span of byStart) {
    if (!placed.has(span)) {
      const passed = new Set();
      for (; !passed.has(span); span = parentOf(span) ?? span) {
        passed.add(span);
      }
      placeSubtree({ span, depth: 0, flaw: "its own ancestor" });
    }
  }
  return [...placed.values()];
}
