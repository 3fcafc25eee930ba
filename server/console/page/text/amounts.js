// Counts, sizes and durations for the eye. A value of a table never goes through these.

const WHOLE = new Intl.NumberFormat("en");
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @typedef {[name: string, size: number]} Unit */

/** @type {[Unit, ...Unit[]]} */
const BYTE_UNITS = [
  ["B", 1],
  ["kB", 1e3],
  ["MB", 1e6],
  ["GB", 1e9],
  ["TB", 1e12],
];
/** @type {[Unit, ...Unit[]]} */
const TIME_UNITS = [
  ["ns", 1],
  ["µs", 1e3],
  ["ms", 1e6],
  ["s", 1e9],
  ["min", 60e9],
  ["h", 3600e9],
  ["d", 86400e9],
];

/**
 * @param {number} amount
 * @param {[Unit, ...Unit[]]} units From the smallest.
 */
function inLargestUnit(amount, units) {
  const [name, size] = units.findLast((unit) => unit[1] <= Math.abs(amount)) ?? units[0];
  return `${ROUGH.format(amount / size)} ${name}`;
}

/** @param {number} count */
export function formatCount(count) {
  return WHOLE.format(count);
}

/**
 * @param {number} count
 * @param {string} noun One whose plural adds an s.
 */
export function countOf(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return inLargestUnit(bytes, BYTE_UNITS);
}

/** @param {number} nanoseconds */
export function formatDuration(nanoseconds) {
  return inLargestUnit(nanoseconds, TIME_UNITS);
}

/** @param {number} fraction */
export function formatPercent(fraction) {
  return fraction < 0.0001 ? "<0.01%" : `${ROUGH.format(fraction * 100)}%`;
}
