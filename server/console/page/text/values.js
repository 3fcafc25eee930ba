/** @import { Cell, Column } from "../client/answer.js" */

const TIME =
  /^(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d:\d\d)(?:\.(\d+))?(?:([+-])(\d\d)(?::(\d\d))?(?::(\d\d))?)?)?$/;

/** @param {Column} column */
export function holdsNumbers({ type }) {
  return /^(smallint|integer|bigint|real|double precision|numeric(\(.*\))?)$/.test(type);
}

/** @param {Column} column */
export function holdsTimes({ type }) {
  return /^(date|timestamp.*)$/.test(type) && !type.endsWith("[]");
}

/**
 * Nanoseconds since 1970. A time without a zone counts as UTC. Undefined for NULL, infinity, and
 * the years outside 1 to 9999.
 * @param {Cell | undefined} cell
 */
export function nanosecondsOf(cell) {
  const match = TIME.exec(cell ?? "");
  if (!match) {
    return undefined;
  }
  const [, date = "", clock = "00:00:00", fraction = "", sign, hours, minutes, seconds] = match;
  const offset = Number(hours ?? 0) * 3600 + Number(minutes ?? 0) * 60 + Number(seconds ?? 0);
  const wholeSeconds = Date.parse(`${date}T${clock}Z`) / 1000 + (sign === "-" ? offset : -offset);
  return BigInt(wholeSeconds) * 1_000_000_000n + BigInt(fraction.padEnd(9, "0"));
}

/**
 * Earliest first, and what has no time last.
 * @param {bigint | undefined} left
 * @param {bigint | undefined} right
 */
export function compareTimes(left, right) {
  if (left === undefined || right === undefined) {
    return Number(left === undefined) - Number(right === undefined);
  }
  return Number(left - right);
}
