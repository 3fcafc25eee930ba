import { element, measured } from "../dom.js";
import { countOf, formatDuration } from "../text/amounts.js";
import { card } from "./card.js";

const MAX_BARS = 80;
const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const ROUND_WIDTHS_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

/**
 * In UTC, and no finer than the bars are wide.
 * @param {number} timeMs
 * @param {number} widthMs
 */
function label(timeMs, widthMs) {
  const text = new Date(timeMs).toISOString().replace("T", " ").replace("Z", "");
  if (widthMs >= DAY) {
    return text.slice(0, -" 00:00:00.000".length);
  }
  return widthMs >= SECOND ? text.slice(0, -".000".length) : text;
}

/**
 * Rounded down, also before 1970.
 * @param {bigint} nanoseconds
 */
function wholeMilliseconds(nanoseconds) {
  return Number(nanoseconds / 1_000_000n) - (nanoseconds % 1_000_000n < 0n ? 1 : 0);
}

/**
 * The times must not be empty.
 * @param {number[]} timesMs
 */
function countInBars(timesMs) {
  const earliest = timesMs.reduce((left, right) => Math.min(left, right));
  const latest = timesMs.reduce((left, right) => Math.max(left, right));
  const leastWidth = (latest - earliest) / MAX_BARS;
  const widthMs =
    ROUND_WIDTHS_MS.find((width) => width >= leastWidth) ?? Math.ceil(leastWidth / DAY) * DAY;
  const startMs = Math.floor(earliest / widthMs) * widthMs;
  const barOf = (/** @type {number} */ time) => Math.floor((time - startMs) / widthMs);

  const counts = Array.from({ length: barOf(latest) + 1 }, () => 0);
  for (const time of timesMs) {
    counts[barOf(time)] = (counts[barOf(time)] ?? 0) + 1;
  }
  return { startMs, widthMs, counts };
}

/**
 * How the rows are spread over time. Nothing, if none has a time.
 * @param {string} title
 * @param {(bigint | undefined)[]} times In nanoseconds, one for each row.
 */
export function histogram(title, times) {
  const timesMs = times.flatMap((time) => (time === undefined ? [] : wholeMilliseconds(time)));
  if (timesMs.length === 0) {
    return undefined;
  }
  const { startMs, widthMs, counts } = countInBars(timesMs);
  const highest = Math.max(...counts);
  const labelOf = (/** @type {number} */ bar) => label(startMs + bar * widthMs, widthMs);

  const bars = counts.map((count, bar) =>
    element(
      "span",
      { title: `${labelOf(bar)}: ${countOf(count, "row")}` },
      count > 0 && measured(element("span", {}), { share: count / highest }),
    ),
  );
  const timeless = times.length - timesMs.length;
  const caption = [
    `up to ${countOf(highest, "row")} per ${formatDuration(widthMs * 1e6)}`,
    ...(timeless > 0 ? [`${countOf(timeless, "row")} not drawn`] : []),
  ].join(" · ");
  const description = `The peak is at ${labelOf(counts.indexOf(highest))}`;

  return card(
    "histogram",
    { title, caption },
    element("div", { class: "bars", role: "img", "aria-label": description }, ...bars),
    element(
      "p",
      { class: "axis" },
      element("span", {}, labelOf(0)),
      element("span", {}, `${labelOf(counts.length)} UTC`),
    ),
  );
}
