import { element, measured } from "../dom.js";
import { card } from "../parts/card.js";
import { preview, rowDetails } from "../parts/cells.js";
import { listing } from "../parts/listing.js";
import { countOf, formatDuration } from "../text/amounts.js";
import { compareTimes } from "../text/values.js";
import { inTreeOrder } from "./span_tree.js";

/** @import { Column } from "../client/answer.js" */
/** @import { PlacedSpan } from "./span_tree.js" */
/** @import { Span } from "./spans.js" */

/** They keep clear of red, which is for a span that failed. */
const SERVICE_HUES = [185, 255, 80, 310, 145, 225, 110, 285];

/** @param {PlacedSpan} placed */
function nameCell({ span, depth, flaw }) {
  const cell = element(
    "td",
    { class: "name" },
    span.hasFailed && element("span", { class: "tag failed" }, "error"),
    flaw && element("span", { class: "tag" }, flaw),
    preview(span.name),
  );
  return measured(cell, { depth });
}

/**
 * The spans of one trace, on a common axis of time. Nothing, if there are none.
 * @param {Column[]} columns Those of the spans' rows.
 * @param {Span[]} spans
 * @param {boolean} isCut Whether the trace may have more.
 */
export function waterfall(columns, spans, isCut) {
  if (spans.length === 0) {
    return undefined;
  }
  const origin = spans.map((span) => span.start).toSorted(compareTimes)[0] ?? 0n;
  const offsetOf = (/** @type {Span} */ span) => Number((span.start ?? origin) - origin);
  const lengthOf = (/** @type {Span} */ span) => Math.max(span.durationNs ?? 0, 0);
  const totalNs = spans.reduce((most, span) => Math.max(most, offsetOf(span) + lengthOf(span)), 0);

  const placedSpans = inTreeOrder(spans);
  const services = [...new Set(placedSpans.map(({ span }) => span.service))];
  const hues = new Map(
    services.map((name, index) => [name, SERVICE_HUES[index % SERVICE_HUES.length]]),
  );

  /** @param {PlacedSpan} placed */
  const cellsOf = (placed) => {
    const { span } = placed;
    const hue = hues.get(span.service) ?? 0;
    const bar = measured(
      element("span", {
        class: span.hasFailed ? "failed" : "",
        title: `starts at ${formatDuration(offsetOf(span))}`,
      }),
      { offset: offsetOf(span) / (totalNs || 1), share: lengthOf(span) / (totalNs || 1) },
    );
    return [
      nameCell(placed),
      measured(element("td", { class: "service" }, span.service && preview(span.service)), { hue }),
      element(
        "td",
        { class: "number" },
        span.durationNs === undefined ? "unknown" : formatDuration(span.durationNs),
      ),
      measured(element("td", { class: "track" }, span.start !== undefined && bar), { hue }),
    ];
  };

  const failures = spans.filter((span) => span.hasFailed).length;
  const caption = [
    `${countOf(spans.length, "span")}${isCut ? ", and maybe more" : ""}`,
    formatDuration(totalNs),
    ...(failures > 0 ? [countOf(failures, "error")] : []),
  ].join(" · ");
  const ticks = ["0", formatDuration(totalNs / 2), formatDuration(totalNs)];
  const axis = element("div", { class: "axis" }, ...ticks.map((tick) => element("span", {}, tick)));

  return card(
    "waterfall",
    { title: "Trace", caption },
    listing(placedSpans, {
      kind: "spans",
      label: "Spans",
      headings: [
        element("th", { class: "name" }, "Span"),
        element("th", { class: "service" }, "Service"),
        element("th", { class: "number" }, "Duration"),
        element("th", {}, axis),
      ],
      cellsOf,
      detailsOf: ({ span }) => rowDetails(columns, span.row),
    }),
  );
}
