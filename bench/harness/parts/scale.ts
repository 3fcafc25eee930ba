import { AnswerBook } from "../answers";
import { GeneratedLogs } from "../data/generator";
import type { KeySource } from "../data/keys";
import { loadPiped, type PipedLoadCost, sampleKeys } from "../data/piped";
import { expectNumber, type Row } from "../engines/engine";
import { Winnow } from "../engines/winnow";
import { cacheFolder, MEGABYTE } from "../files";
import { KEY_LOOKUPS, type KeyLookup, rowsWithKey } from "../queries";
import { atMost, ratio } from "../report/findings";
import { formatCount } from "../report/markdown";
import { median } from "../statistics";
import { timed } from "../timing";
import type { Run } from "./run";

const GROWTH = 10;

const TABLE = {
  title: "Ten times the rows and users",
  note: "Both loads are piped from the generator, which shares the cores.",
};

export async function measureScale({ options, workspace, findings }: Run): Promise<void> {
  const { largeRows, repetitions } = options.size;
  const smallLogs = new GeneratedLogs("access", Math.ceil(largeRows / GROWTH), options.seed);
  const largeLogs = new GeneratedLogs("access", largeRows, options.seed);
  const smallLoad = await loadPiped(workspace, smallLogs);
  const largeLoad = await loadPiped(workspace, largeLogs);
  using smallKeys = await sampleKeys(workspace, smallLogs);
  using largeKeys = await sampleKeys(workspace, largeLogs);

  await using small = await Winnow.open(smallLoad.folder);
  await using large = await Winnow.open(largeLoad.folder);
  await expectNumber(small, "SELECT count(*) FROM logs", smallLogs.rows);
  await expectNumber(large, "SELECT count(*) FROM logs", largeLogs.rows);

  const addRow = (row: string, smallFigure: number, largeFigure: number) => {
    findings.addRow(TABLE, row, {
      [`${formatCount(smallLogs.rows)} rows`]: smallFigure,
      [`${formatCount(largeLogs.rows)} rows`]: largeFigure,
      Growth: ratio(smallFigure > 0 ? largeFigure / smallFigure : NaN),
    });
    return largeFigure / smallFigure;
  };
  const addLoadRow = (row: string, figure: keyof PipedLoadCost, unit = 1) =>
    addRow(row, (smallLoad.cost?.[figure] ?? NaN) / unit, (largeLoad.cost?.[figure] ?? NaN) / unit);

  const growths = [];
  const readBytes = { small: 0, large: 0 };
  for (const query of KEY_LOOKUPS) {
    const inSmall = new CheckedLookups(small, query, smallKeys);
    const inLarge = new CheckedLookups(large, query, largeKeys);
    // The system may have evicted them since they were loaded.
    await cacheFolder(largeLoad.folder);
    await cacheFolder(smallLoad.folder);
    const smallMs = await inSmall.timeWarm(repetitions);
    const largeMs = await inLarge.timeWarm(repetitions);
    await inSmall.checkAgainstScan();
    await inLarge.checkAgainstScan();

    growths.push(addRow(`${query.name} (ms)`, smallMs, largeMs));
    readBytes.small += inSmall.diskReadBytes;
    readBytes.large += inLarge.diskReadBytes;
  }
  addRow(
    "read from disk by all those (MB)",
    readBytes.small / MEGABYTE,
    readBytes.large / MEGABYTE,
  );
  const loadGrowth = addLoadRow("load (s)", "seconds");
  addLoadRow("size (MB)", "diskBytes", MEGABYTE);
  addLoadRow("peak memory in load (MB)", "peakMemoryBytes", MEGABYTE);

  const worst = Math.max(...growths);
  findings.addTarget("ten times the rows: time of look-ups, the worst", atMost(3, "×"), worst);
  findings.addTarget("ten times the rows: time of the load", atMost(12, "×"), loadGrowth);
}

/** Look-ups in a table that no peer has. Together they must find what a whole scan finds. */
class CheckedLookups {
  diskReadBytes = 0;
  private readonly asked: string[] = [];
  private readonly found: Row[] = [];

  constructor(
    private readonly winnow: Winnow,
    private readonly query: KeyLookup,
    private readonly keys: KeySource,
  ) {}

  /** The median, after as many to warm up. */
  async timeWarm(repetitions: number): Promise<number> {
    const before = this.winnow.process.diskReadBytes();
    const timesMs = [];
    while (timesMs.length < 2 * repetitions) {
      timesMs.push(await this.timeNext());
    }
    this.diskReadBytes = this.winnow.process.diskReadBytes() - before;
    return median(timesMs.slice(repetitions));
  }

  private async timeNext(): Promise<number> {
    const key = this.query.drawKey(this.keys);
    const sql = rowsWithKey(this.query.column, key);
    const { result, ms } = await timed(() => this.winnow.query(sql));
    this.asked.push(key);
    this.found.push(...result);
    return ms;
  }

  async checkAgainstScan(): Promise<void> {
    await using scanner = await this.winnow.connect();
    await scanner.query("SET disabled_rules = 'extract_keys'");
    const sql = `SELECT * FROM logs WHERE ${this.query.column} IN (${this.asked.join(", ")})`;

    const answers = new AnswerBook();
    answers.check("a scan", sql, await scanner.query(sql));
    answers.check("a look-up for each key", sql, this.found);
  }
}
