import { median } from "../statistics";

export interface Table {
  readonly title: string;
  readonly note: string;
}

export type Unit = "" | "×" | " ns" | " s" | " MB";

/** A value that was not measured is NaN, and so is whatever is computed from it. */
export interface Quantity {
  readonly value: number;
  readonly unit: Unit;
}

export interface Figure extends Quantity {
  readonly table: Table;
  readonly row: string;
  readonly column: string;
}

export interface Goal {
  readonly bound: "at least" | "at most" | "under";
  readonly limit: number;
  readonly unit: Unit;
}

export interface Target extends Goal, Quantity {
  readonly what: string;
}

export const ratio = (value: number): Quantity => ({ value, unit: "×" });

export const atLeast = (limit: number, unit: Unit): Goal => ({ bound: "at least", limit, unit });
export const atMost = (limit: number, unit: Unit): Goal => ({ bound: "at most", limit, unit });
export const under = (limit: number, unit: Unit): Goal => ({ bound: "under", limit, unit });

export function isMet({ bound, limit, value }: Target): boolean {
  return { "at least": value >= limit, "at most": value <= limit, under: value < limit }[bound];
}

/** What a run has measured, in the order in which it is to be shown. */
export class Findings {
  constructor(
    readonly figures: Figure[] = [],
    readonly targets: Target[] = [],
    readonly versions = new Set<string>(),
  ) {}

  /** The median of each figure and of each ratio, over the runs that measured it. */
  static medianOf(runs: readonly Findings[]): Findings {
    const figures = runs.flatMap((run) => run.figures);
    const targets = runs.flatMap((run) => run.targets);
    return new Findings(
      mediansBy(figures, ({ table, row, column }) => [table.title, row, column].join("\n")),
      mediansBy(targets, ({ what }) => what),
      new Set(runs.flatMap((run) => [...run.versions])),
    );
  }

  addRow(table: Table, row: string, cells: Readonly<Record<string, number | Quantity>>): void {
    for (const [column, cell] of Object.entries(cells)) {
      const quantity: Quantity = typeof cell === "number" ? { value: cell, unit: "" } : cell;
      this.figures.push({ table, row, column, ...quantity });
    }
  }

  addTarget(what: string, goal: Goal, value: number): void {
    this.targets.push({ what, ...goal, value });
  }
}

export function isMeasured({ value }: Quantity): boolean {
  return !Number.isNaN(value);
}

/** In the order in which the keys first come. */
export function groupBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    groups.set(keyOf(item), group ? [...group, item] : [item]);
  }
  return groups;
}

function mediansBy<Item extends Quantity>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  return [...groupBy(items, keyOf).values()].map((group) => ({
    ...group[0],
    value: median(group.filter(isMeasured).map((item) => item.value)),
  }));
}
