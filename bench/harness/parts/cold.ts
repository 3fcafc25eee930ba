import { AnswerBook } from "../answers";
import type { EngineName } from "../engines/engine";
import { openEngine } from "../engines/open";
import { evictFolder } from "../files";
import { KEY_LOOKUPS } from "../queries";
import { Comparison, Comparisons } from "../report/comparison";
import { median } from "../statistics";
import { timed, timeStatement } from "../timing";
import { datasetOf, type Run } from "./run";

const TABLE = {
  title: "Look-ups on a cold page cache",
  note:
    "Before each look-up the engine is closed, its files are evicted, and it is opened again. " +
    "What it reads as it opens, as Winnow does its filters, counts in the last row alone.",
};

/** Each cold look-up costs a restart, so there is one for so many warm ones. */
const REPETITIONS_PER_COLD_ONE = 10;

/** Has the engine set up its parser and its threads, and reads nothing of `logs`. */
const REHEARSAL = "SELECT * FROM suspects WHERE list = 0";

interface ColdLookup {
  readonly openMs: number;
  readonly ms: number;
  readonly diskBytes: number;
}

export async function measureCold(run: Run): Promise<void> {
  const dataset = await datasetOf(run, "access");
  using keys = dataset.keys("cold");
  const length = Math.ceil(run.options.size.repetitions / REPETITIONS_PER_COLD_ONE);
  const trials = KEY_LOOKUPS.map(({ name, draw }) => ({
    name,
    statements: Array.from({ length }, () => draw(keys, 0)),
  }));

  const answers = new AnswerBook();
  const times = new Comparisons();
  const reads = new Comparison();
  const opening = new Comparison();
  for (const engine of run.options.engines) {
    const { folder } = await dataset.loadedIn(engine);
    const all: ColdLookup[] = [];
    for (const { name, statements } of trials) {
      for (const sql of statements) {
        all.push(await lookUpCold(engine, folder, sql, answers));
      }
      times.get(name).set(engine, median(all.slice(-length).map((lookup) => lookup.ms)));
    }
    if (all.every((lookup) => lookup.diskBytes === 0)) {
      throw new Error(`${engine} read nothing from a disk: is ${folder} in memory?`);
    }
    reads.set(engine, median(all.map((lookup) => lookup.diskBytes)) / 1000);
    opening.set(engine, median(all.map((lookup) => lookup.openMs)));
  }

  for (const { name } of trials) {
    run.findings.addRow(TABLE, `${name} (ms)`, times.get(name).cellsWithGains());
  }
  run.findings.addRow(TABLE, "read from disk by a look-up (KB)", reads.cellsWithGains());
  run.findings.addRow(TABLE, "opening (ms)", opening.cellsWithGains());
}

async function lookUpCold(
  name: EngineName,
  folder: string,
  sql: string,
  answers: AnswerBook,
): Promise<ColdLookup> {
  await evictFolder(folder);
  const opened = await timed(() => openEngine(name, folder));
  await using engine = opened.result;
  await engine.query(REHEARSAL);

  const readBefore = engine.process.diskReadBytes();
  const ms = await timeStatement(engine, sql, answers);
  return { openMs: opened.ms, ms, diskBytes: engine.process.diskReadBytes() - readBefore };
}
