import { SHAPE_TABLES, VERSUS_BEST_PEER, VERSUS_CLICKHOUSE } from "./comparison";
import { type Figure, type Findings, groupBy, isMeasured } from "./findings";
import { formatCount, formatQuantity } from "./markdown";

const MARGIN = 16;
const NAMES_WIDTH = 120;
const PANEL_WIDTH = 380;
/** At each side of a panel's scale, for the numbers at the ends of the bars. */
const PANEL_PADDING = 42;
const ROWS_TOP = 104;
const ROW_HEIGHT = 28;
const BAR_HEIGHT = 11;
const LEGEND_STEP = 170;

const SERIES = [
  { column: VERSUS_CLICKHOUSE, style: "first", legend: "against ClickHouse" },
  { column: VERSUS_BEST_PEER, style: "second", legend: "against the best peer" },
];

const TITLE = "A peer's time or size over Winnow's, on a log scale. Above 1×, Winnow is ahead.";

/** It has a ground of its own, to stay legible where the page's theme is not the system's. */
const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .heading { font-size: 14px; font-weight: 600 }
  .number { font-size: 10px }
  .ground { fill: #ffffff }
  .stripe { fill: #818b98; fill-opacity: 0.1 }
  .grid { stroke: #818b98; stroke-opacity: 0.35 }
  .even { stroke: #818b98; stroke-width: 1.5 }
  .first { fill: #d98a00 }
  .second { fill: #1f6fd0 }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 }
    .ground { fill: #0d1117 }
    .second { fill: #58a6ff }
  }
`;

/** A logarithmic scale that has 1, and is the same in all panels. */
interface Scale {
  readonly ticks: readonly number[];
  readonly place: (value: number) => number;
}

/** An SVG of the gains over the peers: a row for each query, and a panel for each shape. */
export function drawChart(findings: Findings): string {
  const gains = findings.figures
    .filter((figure) => Object.values(SHAPE_TABLES).includes(figure.table))
    .filter((figure) => SERIES.some(({ column }) => column === figure.column))
    .filter(isMeasured);
  if (gains.length === 0) {
    throw new Error("a chart needs a comparison of Winnow with ClickHouse");
  }

  const rows = [...new Set(gains.map((gain) => gain.row))];
  const panels = [...groupBy(gains, (gain) => gain.table.title)];
  const scale = fitScale(gains.map((gain) => gain.value));
  const width = 2 * MARGIN + NAMES_WIDTH + panels.length * PANEL_WIDTH;
  const height = rowTop(rows.length) + MARGIN;

  const drawnPanels = panels.map(([title, figures], index) => {
    const transform = `translate(${MARGIN + NAMES_WIDTH + index * PANEL_WIDTH})`;
    return element("g", { transform }, drawPanel(title, figures, rows, scale).join("\n"));
  });
  const content = [
    element("title", {}, TITLE),
    element("style", {}, STYLE),
    element("rect", { class: "ground", width, height, rx: 6 }),
    ...drawLegend(),
    ...rows.flatMap((row, index) => drawRow(row, index, width)),
    ...drawnPanels,
  ];
  const frame = { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" };
  return (
    element("svg", { xmlns: "http://www.w3.org/2000/svg", ...frame }, content.join("\n")) + "\n"
  );
}

function fitScale(values: readonly number[]): Scale {
  const lowest = Math.floor(Math.log10(Math.min(1, ...values)));
  const highest = Math.log10(Math.max(10, ...values));
  const length = PANEL_WIDTH - 2 * PANEL_PADDING;
  return {
    ticks: Array.from({ length: Math.floor(highest) - lowest + 1 }, (_, at) => 10 ** (lowest + at)),
    place: (value) =>
      Math.round(PANEL_PADDING + ((Math.log10(value) - lowest) / (highest - lowest)) * length),
  };
}

function drawLegend(): string[] {
  const keys = SERIES.flatMap(({ style, legend }, index) => {
    const x = MARGIN + index * LEGEND_STEP;
    return [
      element("rect", { class: style, x, y: 40, width: BAR_HEIGHT, height: BAR_HEIGHT }),
      element("text", { x: x + BAR_HEIGHT + 6, y: 50 }, legend),
    ];
  });
  return [element("text", { x: MARGIN, y: 28 }, TITLE), ...keys];
}

function drawRow(row: string, index: number, chartWidth: number): string[] {
  const y = rowTop(index);
  const stripe = { class: "stripe", x: 0, y, width: chartWidth, height: ROW_HEIGHT };
  const nameWithoutUnit = row.replace(/ \(.*\)$/, "");
  return [
    ...(index % 2 === 0 ? [element("rect", stripe)] : []),
    element("text", { x: MARGIN, y: y + ROW_HEIGHT / 2 + 4 }, nameWithoutUnit),
  ];
}

function drawPanel(title: string, gains: Figure[], rows: string[], scale: Scale): string[] {
  const grid = scale.ticks.flatMap((tick) => {
    const x = scale.place(tick);
    const line = { x1: x, x2: x, y1: ROWS_TOP, y2: rowTop(rows.length) };
    return [
      element("line", { class: tick === 1 ? "even" : "grid", ...line }),
      element("text", { x, y: ROWS_TOP - 6, "text-anchor": "middle" }, `${formatCount(tick)}×`),
    ];
  });
  const bars = SERIES.flatMap(({ column, style }, index) =>
    gains
      .filter((gain) => gain.column === column)
      .flatMap((gain) => {
        const middle = rowTop(rows.indexOf(gain.row)) + ROW_HEIGHT / 2;
        return drawBar(gain, style, middle + (index - 1) * BAR_HEIGHT, scale);
      }),
  );
  const heading = { class: "heading", x: scale.place(1), y: ROWS_TOP - 26 };
  return [element("text", heading, title), ...grid, ...bars];
}

function drawBar(gain: Figure, style: string, y: number, scale: Scale): string[] {
  const [start, end] = [scale.place(1), scale.place(gain.value)];
  const bar = { x: Math.min(start, end), y, width: Math.abs(end - start), height: BAR_HEIGHT };
  const side =
    gain.value < 1 ? { x: end - 3, "text-anchor": "end" } : { x: end + 3, "text-anchor": "start" };
  return [
    element("rect", { class: style, ...bar }),
    element("text", { class: "number", y: y + BAR_HEIGHT - 2, ...side }, formatQuantity(gain)),
  ];
}

function rowTop(index: number): number {
  return ROWS_TOP + index * ROW_HEIGHT;
}

function element(name: string, attributes: Record<string, string | number>, content = ""): string {
  const spelt = Object.entries(attributes).map(([key, value]) => ` ${key}="${value}"`);
  return `<${name}${spelt.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}
