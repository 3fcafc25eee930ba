import os from "node:os";

import { isFullSize, type Options } from "../options";
import { MOST_LONG_REPETITIONS } from "../trials";
import {
  type Figure,
  type Findings,
  groupBy,
  isMeasured,
  isMet,
  type Quantity,
  type Target,
} from "./findings";

/** The run's conditions, its figures, and last its targets. */
export function formatReport(options: Options, findings: Findings): string {
  const tables = groupBy(findings.figures, (figure) => figure.table.title);
  return [
    describeRun(options, findings),
    ...[...tables.values()].flatMap(formatFigures),
    ...formatTargets(findings.targets, isFullSize(options.size)),
  ].join("\n\n");
}

export function formatQuantity({ value, unit }: Quantity): string {
  const isWhole = value >= 99.95 || Number.isInteger(value);
  return (isWhole ? formatCount(Math.round(value)) : value.toPrecision(3)) + unit;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

function describeRun({ size, seed, runs }: Options, findings: Findings): string {
  const processor = os.cpus()[0]?.model ?? "unknown processor";
  const longRepetitions = Math.min(size.repetitions, MOST_LONG_REPETITIONS);
  return [
    `- Machine: ${processor}, ${os.availableParallelism()} cores`,
    `- Versions: ${[...findings.versions, `Node.js ${process.versions.node}`].join("; ")}`,
    `- Data: ${formatCount(size.rows)} rows of access logs and half as many of application logs, ` +
      `seed ${seed}`,
    `- Times: medians of ${size.repetitions} runs with new keys, or of ${longRepetitions} for ` +
      "the long queries",
    ...(runs > 1 ? [`- Each figure and each ratio is the median of ${runs} whole runs`] : []),
    "- Answers: equal wherever several engines ran a query",
    '- Ratios: above 1 in a "vs" column, Winnow is ahead',
  ].join("\n");
}

/** One table, less the rows and columns in which nothing was measured. */
function formatFigures(figures: readonly [Figure, ...Figure[]]): string[] {
  const measured = figures.filter(isMeasured);
  const columns = [...new Set(figures.map((figure) => figure.column))].filter((column) =>
    measured.some((figure) => figure.column === column),
  );
  const rows = [...groupBy(measured, (figure) => figure.row)].map(([row, cells]) => [
    row,
    ...columns.map((column) => {
      const cell = cells.find((figure) => figure.column === column);
      return cell ? formatQuantity(cell) : "";
    }),
  ]);

  const { title, note } = figures[0].table;
  return rows.length === 0 ? [] : [`### ${title}`, note, formatTable(["", ...columns], rows)];
}

function formatTargets(targets: readonly Target[], isJudged: boolean): string[] {
  if (targets.length === 0) {
    return [];
  }
  const rows = targets.map((target) => {
    const cells = [target.what, `${target.bound} ${formatCount(target.limit)}${target.unit}`];
    if (!isMeasured(target)) {
      return [...cells, "", "not measured"];
    }
    const verdict = isMet(target) ? "met" : "**short**";
    return [...cells, formatQuantity(target), isJudged ? verdict : "not judged"];
  });

  const metCount = targets.filter(isMet).length;
  const summary = isJudged
    ? `${metCount} of the ${targets.filter(isMeasured).length} measured are met.`
    : "Targets are judged only at full size, and this run is not.";
  return ["### Targets", summary, formatTable(["What", "Target", "Measured", "Result"], rows)];
}

/** Padded, so that it also reads well in a terminal. */
function formatTable(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) =>
    Math.max("---".length, title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const rule = widths.map((width, column) => (column === 0 ? "" : ":").padStart(width, "-"));

  const lines = [header, rule, ...rows].map((row) => {
    const cells = widths.map((width, column) => {
      const cell = row[column] ?? "";
      return column === 0 ? cell.padEnd(width) : cell.padStart(width);
    });
    return `| ${cells.join(" | ")} |`;
  });
  return lines.join("\n");
}
