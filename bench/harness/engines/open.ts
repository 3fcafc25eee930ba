import type { Engine, EngineName } from "./engine";
import { Winnow } from "./winnow";

/** A peer's library is large, and is read only if that peer runs. */
export async function openEngine(name: EngineName, folder: string): Promise<Engine> {
  switch (name) {
    case "winnow":
      return Winnow.open(folder);
    case "clickhouse":
      return new (await import("./clickhouse.js")).ClickHouse(folder);
    case "duckdb":
    case "duckdb-art":
      return (await import("./duckdb.js")).DuckDb.open(name, folder);
  }
}
