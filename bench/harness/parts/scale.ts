import { AnswerBook } from "../answers";
import { GeneratedLogs } from "../data/generator";
import type { KeySource } from "../data/keys";
import { loadPiped, type PipedLoadCost, sampleKeys } from "../data/piped";
import { expectNumber, type Row } from "../engines/engine";
import { Winnow } from "../engines/winnow";
import { MEGABYTE } from "../files";
import { KEY_LOOKUPS, type KeyLookup, rowsWithKey } from "../queries";
import { atMost, ratio } from "../report/findings";
import { formatCount } from "../report/markdown";
import { median } from "../statistics";
import { timed, timeInTurns } from "../timing";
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
      Growth: ratio(largeFigure / smallFigure),
    });
    return largeFigure / smallFigure;
  };
  const addLoadRow = (row: string, figure: keyof PipedLoadCost, unit = 1) =>
    addRow(row, (smallLoad.cost?.[figure] ?? NaN) / unit, (largeLoad.cost?.[figure] ?? NaN) / unit);

  const growths = [];
  for (const query of KEY_LOOKUPS) {
    const inSmall = new CheckedLookups(small, query, smallKeys);
    const inLarge = new CheckedLookups(large, query, largeKeys);
    const all = await timeInTurns(
      2 * repetitions,
      () => inSmall.timeNext(),
      () => inLarge.timeNext(),
    );
    await inSmall.checkAgainstScan();
    await inLarge.checkAgainstScan();

    const warm = all.slice(repetitions);
    const smallMs = median(warm.map((pair) => pair.first));
    growths.push(addRow(`${query.name} (ms)`, smallMs, median(warm.map((pair) => pair.second))));
  }
  const loadGrowth = addLoadRow("load (s)", "seconds");
  addLoadRow("size (MB)", "diskBytes", MEGABYTE);
  addLoadRow("peak memory in load (MB)", "peakMemoryBytes", MEGABYTE);

  const worst = Math.max(...growths);
  findings.addTarget("ten times the rows: time of look-ups, the worst", atMost(3, "×"), worst);
  findings.addTarget("ten times the rows: time of the load", atMost(12, "×"), loadGrowth);
}

/** Look-ups in a table that no peer has. Together they must find what a whole scan finds. */
class CheckedLookups {
  private readonly asked: string[] = [];
  private readonly found: Row[] = [];

  constructor(
    private readonly winnow: Winnow,
    private readonly query: KeyLookup,
    private readonly keys: KeySource,
  ) {}

  async timeNext(): Promise<number> {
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
