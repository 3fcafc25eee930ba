import { AnswerBook } from "../answers";
import type { Shape } from "../data/tables";
import {
  ACCESS_SCANS,
  JOINS,
  KEY_LOOKUPS,
  LIST_LOOKUP,
  LOOKUPS,
  type Query,
  ROUND_TRIP,
  SCANS,
  STATUSES_SCAN,
} from "../queries";
import { Comparisons, SHAPE_TABLES } from "../report/comparison";
import { atLeast, atMost, type Findings } from "../report/findings";
import { geometricMean } from "../statistics";
import { drawTrial, timeTrial } from "../trials";
import { datasetOf, type Run } from "./run";

const JOIN_GAINS = { "join.ips100": 10, "join.failed": 10, "join.traces10k": 3, "join.star": 1.5 };

export async function measureLookups(run: Run): Promise<void> {
  for (const shape of run.options.shapes) {
    const times = await compare(run, shape, [ROUND_TRIP, ...LOOKUPS[shape]]);
    const floor = times.get(ROUND_TRIP.name);
    run.findings.addRow(SHAPE_TABLES[shape], "floor: an empty round trip (ms)", floor.cells());
    addRows(run.findings, shape, LOOKUPS[shape], times);
    if (shape === "access") {
      judgeLookups(run.findings, times);
    }
  }
}

export async function measureJoins(run: Run): Promise<void> {
  for (const shape of run.options.shapes) {
    const yardsticks = shape === "access" ? [STATUSES_SCAN] : [];
    const times = await compare(run, shape, [...JOINS[shape], ...yardsticks]);
    addRows(run.findings, shape, JOINS[shape], times);
    if (shape === "access") {
      judgeJoins(run.findings, times);
    }
  }
}

export async function measureScans(run: Run): Promise<void> {
  for (const shape of run.options.shapes) {
    const times = await compare(run, shape, SCANS[shape]);
    addRows(run.findings, shape, SCANS[shape], times);
    if (shape === "access") {
      judgeScans(run.findings, times);
    }
  }
}

/** The median times of the queries, in one engine after another. */
async function compare(run: Run, shape: Shape, queries: readonly Query[]): Promise<Comparisons> {
  const dataset = await datasetOf(run, shape);
  using keys = dataset.keys("queries");
  const trials = queries.map((query) => drawTrial(query, keys, run.options.size.repetitions));

  const answers = new AnswerBook();
  const times = new Comparisons();
  for (const name of run.options.engines) {
    await using engine = await dataset.open(name);
    run.findings.versions.add(await engine.version());
    await engine.warm?.();
    for (const trial of trials.filter(({ query }) => name === "winnow" || !query.restate)) {
      times.get(trial.query.name).set(name, await timeTrial(engine, trial, answers));
    }
  }
  return times;
}

function addRows(findings: Findings, shape: Shape, queries: readonly Query[], times: Comparisons) {
  for (const { name } of queries) {
    findings.addRow(SHAPE_TABLES[shape], `${name} (ms)`, times.get(name).cellsWithGains());
  }
}

function judgeLookups(findings: Findings, times: Comparisons): void {
  for (const { name } of [...KEY_LOOKUPS, LIST_LOOKUP]) {
    const time = times.get(name);
    findings.addTarget(`${name} vs ClickHouse`, atLeast(10, "×"), time.gainOver("clickhouse"));
    findings.addTarget(`${name} vs best peer`, atLeast(3, "×"), time.gainOverBest());
  }
  findings.addTarget(
    "lookup.token vs ClickHouse with its text index",
    atLeast(10, "×"),
    times.get("lookup.token").gainOver("clickhouse"),
  );
  judgeAgainstOwn(findings, times, "lookup.jsonb", "lookup.trace", 2);
}

function judgeJoins(findings: Findings, times: Comparisons): void {
  for (const [name, gain] of Object.entries(JOIN_GAINS)) {
    findings.addTarget(`${name} vs best peer`, atLeast(gain, "×"), times.get(name).gainOverBest());
  }
  judgeAgainstOwn(findings, times, "join.ranges10k", STATUSES_SCAN.name, 3);
}

function judgeScans(findings: Findings, times: Comparisons): void {
  const gains = ACCESS_SCANS.map(({ name }) => times.get(name).gainOverBest());
  findings.addTarget("scans vs best peer, the worst", atLeast(1, "×"), Math.min(...gains));
  findings.addTarget("scans vs best peer, geometric mean", atLeast(2, "×"), geometricMean(gains));
}

function judgeAgainstOwn(
  findings: Findings,
  times: Comparisons,
  name: string,
  yardstick: string,
  limit: number,
): void {
  const cost = times.get(name).of("winnow") / times.get(yardstick).of("winnow");
  findings.addTarget(`${name}, time over ${yardstick}`, atMost(limit, "×"), cost);
}
