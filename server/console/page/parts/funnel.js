import { element, measured } from "../dom.js";
import { countOf, formatBytes, formatCount } from "../text/amounts.js";
import { card } from "./card.js";

/** @import { Statistics } from "../client/answer.js" */

/**
 * How many partitions each step left. Nothing, for a statement that had none to choose from.
 * @param {Statistics | undefined} statistics
 */
export function funnel(statistics) {
  if (!statistics?.partitions_total) {
    return undefined;
  }
  const total = statistics.partitions_total;
  /** @type {[name: string, removed: number, how: string][]} */
  const steps = [
    ["Partitions", 0, ""],
    ["Min and max", statistics.partitions_pruned_by_range, "pruned"],
    ["Bloom filter", statistics.partitions_pruned_by_bloom, "pruned"],
    ["Index", statistics.partitions_pruned_by_index, "pruned"],
    ["Read", statistics.partitions_not_needed, "not needed"],
  ];

  let left = total;
  const items = steps.map(([name, removed, how]) => {
    const before = left;
    left -= removed;
    const shape = element(
      "span",
      { class: "shape" },
      removed > 0 && measured(element("span", { class: "before" }), { share: before / total }),
      left > 0 && measured(element("span", { class: "left" }), { share: left / total }),
    );
    return element(
      "li",
      {},
      element("span", {}, name),
      shape,
      element("strong", {}, formatCount(left)),
      element("small", {}, removed > 0 && `${formatCount(removed)} ${how}`),
    );
  });

  const rejected = statistics.rows_pruned_by_runtime_filter;
  const caption = [
    `${countOf(statistics.rows_read, "row")} in ${countOf(statistics.blocks_read, "block")}`,
    `${formatBytes(statistics.index_bytes_read)} of index`,
    `${formatBytes(statistics.data_bytes_read)} of data`,
    ...(rejected > 0 ? [`${countOf(rejected, "row")} rejected by a join's filter`] : []),
  ].join(" · ");
  return card("funnel", { title: "Funnel", caption }, element("ol", {}, ...items));
}
