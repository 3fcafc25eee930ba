import { expectNumber } from "../engines/engine";
import { MEGABYTE } from "../files";
import { Comparison, SHAPE_TABLES } from "../report/comparison";
import { atLeast, atMost, under } from "../report/findings";
import { datasetOf, type Run } from "./run";

export async function measureLoad(run: Run): Promise<void> {
  const { options, findings } = run;
  for (const shape of options.shapes) {
    const dataset = await datasetOf(run, shape);
    const floor = new Comparison();
    const time = new Comparison();
    const size = new Comparison();
    const memory = new Comparison();
    for (const name of options.engines) {
      const { cost } = await dataset.loadedIn(name);
      if (cost) {
        floor.set(name, cost.floorSeconds);
        time.set(name, cost.seconds);
        size.set(name, cost.diskBytes / MEGABYTE);
        memory.set(name, (cost.peakMemoryBytes ?? NaN) / MEGABYTE);
      }
      await using engine = await dataset.open(name);
      await expectNumber(engine, "SELECT count(*) FROM logs", dataset.logs.rows);
      findings.versions.add(await engine.version());
    }

    const table = SHAPE_TABLES[shape];
    findings.addRow(table, "floor: split the file into lines (s)", floor.cells());
    findings.addRow(table, "load (s)", time.cellsWithGains());
    findings.addRow(table, "size (MB)", size.cellsWithGains());
    findings.addRow(table, "peak memory in load (MB)", memory.cells());
    if (shape === "access") {
      const relativeSize = size.of("winnow") / size.of("clickhouse");
      findings.addTarget("load vs plain DuckDB", atLeast(1, "×"), time.gainOver("duckdb"));
      findings.addTarget("peak memory in load", under(1000, " MB"), memory.of("winnow"));
      findings.addTarget("size over ClickHouse's", atMost(0.85, "×"), relativeSize);
    }
  }
}
