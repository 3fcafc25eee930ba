import fs from "node:fs";
import path from "node:path";

import type { Key, KeySource } from "./keys";
import type { Columns, KeyColumn, TableFile } from "./tables";

export const LIST_COUNT = 10;
export const PREFIX_LENGTHS = [20, 24, 28, 32];
const COUNTRY_COUNT = 100;
const PLANS = ["free", "team", "business", "enterprise"];

/** A table that `logs` is joined with. */
interface SideTable {
  readonly name: string;
  readonly columns: Columns;
  readonly drawRows: (keys: KeySource, userCount: number) => object[];
}

const SIDE_TABLES: readonly SideTable[] = [
  {
    name: "users",
    columns: { user_id: "bigint", country: "label", plan: "label" },
    drawRows: (keys, userCount) =>
      Array.from({ length: userCount }, (_, index) => ({
        user_id: index + 1,
        country: countryName(keys.below(COUNTRY_COUNT)),
        plan: PLANS[keys.below(PLANS.length)],
      })),
  },
  {
    name: "suspects",
    columns: { list: "integer", ip: "address" },
    drawRows: (keys) => drawLists(keys, "client_ip", 100, (ip) => ({ ip })),
  },
  {
    name: "flagged",
    columns: { list: "integer", trace_id: "text" },
    drawRows: (keys) => drawLists(keys, "trace_id", 10_000, (trace_id) => ({ trace_id })),
  },
  {
    name: "ranges",
    columns: { list: "integer", network: "network" },
    drawRows: (keys) =>
      drawLists(keys, "client_ip", 10_000, (address) => ({
        network: `${address}/${PREFIX_LENGTHS[keys.below(PREFIX_LENGTHS.length)]}`,
      })),
  },
];

export function countryName(number: number): string {
  return `country-${number}`;
}

export function writeSideTables(folder: string, keys: KeySource, userCount: number): void {
  for (const { name, drawRows } of SIDE_TABLES) {
    const lines = drawRows(keys, userCount).map((row) => `${JSON.stringify(row)}\n`);
    fs.writeFileSync(fileOf(folder, name), lines.join(""));
  }
}

export function sideTablesIn(folder: string): TableFile[] {
  return SIDE_TABLES.map(({ name, columns }) => ({ name, columns, file: fileOf(folder, name) }));
}

function fileOf(folder: string, table: string): string {
  return path.join(folder, `${table}.jsonl`);
}

function drawLists(
  keys: KeySource,
  column: KeyColumn,
  length: number,
  toFields: (key: Key) => object,
): object[] {
  return Array.from({ length: LIST_COUNT }, (_, list) =>
    keys.sample(column, length).map((key) => ({ list, ...toFields(key) })),
  ).flat();
}
