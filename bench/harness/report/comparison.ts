import type { Shape } from "../data/tables";
import { ENGINE_NAMES, type EngineName } from "../engines/engine";
import { type Quantity, ratio, type Table } from "./findings";

export const VERSUS_CLICKHOUSE = "vs ClickHouse";
export const VERSUS_BEST_PEER = "vs best peer";

const TITLES: Record<EngineName, string> = {
  winnow: "Winnow",
  clickhouse: "ClickHouse",
  duckdb: "DuckDB",
  "duckdb-art": "DuckDB with ART",
};

export const SHAPE_TABLES: Record<Shape, Table> = {
  access: {
    title: "Access logs",
    note: "Short messages, evenly used keys, and rows that are nearly in order.",
  },
  application: {
    title: "Application logs",
    note: "Long messages and stack traces, attributes in JSON, hot keys, and late rows.",
  },
};

/** One figure of each engine that has it. A gain is above 1 where Winnow is ahead. */
export class Comparison {
  private readonly figures = new Map<EngineName, number>();

  constructor(private readonly better: "lower" | "higher" = "lower") {}

  set(engine: EngineName, figure: number): void {
    this.figures.set(engine, figure);
  }

  of(engine: EngineName): number {
    return this.figures.get(engine) ?? NaN;
  }

  gainOver(peer: EngineName): number {
    const quotient = this.of(peer) / this.of("winnow");
    return this.better === "lower" ? quotient : 1 / quotient;
  }

  /** Known only if every peer has the figure. */
  gainOverBest(): number {
    const peers = ENGINE_NAMES.filter((name) => name !== "winnow");
    return Math.min(...peers.map((peer) => this.gainOver(peer)));
  }

  cells(): Record<string, number> {
    return Object.fromEntries(ENGINE_NAMES.map((name) => [TITLES[name], this.of(name)]));
  }

  cellsWithGains(): Record<string, number | Quantity> {
    return {
      ...this.cells(),
      [VERSUS_CLICKHOUSE]: ratio(this.gainOver("clickhouse")),
      [VERSUS_BEST_PEER]: ratio(this.gainOverBest()),
    };
  }
}

/** Comparisons by name, each empty until it is first set. */
export class Comparisons {
  private readonly named = new Map<string, Comparison>();

  get(name: string): Comparison {
    const comparison = this.named.get(name) ?? new Comparison();
    this.named.set(name, comparison);
    return comparison;
  }
}
