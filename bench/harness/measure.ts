import type { AnswerBook } from "./answers";
import type { Engine, EngineName } from "./engines/engine";
import { startProgram } from "./programs";
import type { Query, Trial } from "./queries";

export interface Measurements {
  readonly engine: EngineName;
  readonly version: string;
  readonly loadSeconds: number;
  readonly loadPeakBytes: number | undefined;
  readonly diskBytes: number;
  readonly medianMs: ReadonlyMap<Query, number>;
}

/** Loads `inputFile` into an empty engine and times the trials. Throws on a differing answer. */
export async function measure(
  engine: Engine,
  inputFile: string,
  trials: readonly Trial[],
  answers: AnswerBook,
): Promise<Measurements> {
  const version = await engine.version();

  await flushDirtyPages();
  const loadStart = performance.now();
  await engine.load(inputFile);
  const loadSeconds = (performance.now() - loadStart) / 1000;
  const loadPeakBytes = engine.peakMemoryBytes?.();

  await engine.settle?.();
  await flushDirtyPages();
  const diskBytes = await engine.diskBytes();

  const medianMs = new Map<Query, number>();
  for (const trial of trials) {
    medianMs.set(trial.query, await timeTrial(engine, trial, answers));
  }

  return { engine: engine.name, version, loadSeconds, loadPeakBytes, diskBytes, medianMs };
}

async function timeTrial(engine: Engine, trial: Trial, answers: AnswerBook): Promise<number> {
  for (const sql of trial.warmUp) {
    if (trial.query.kind === "lookup" && (await engine.ignoresIndexes?.(sql))) {
      throw new Error(`${engine.name} ignores its indexes, so its time would be unfair:\n${sql}`);
    }
    answers.check(engine.name, sql, await engine.query(sql));
  }

  const timesMs = [];
  for (const sql of trial.timed) {
    const start = performance.now();
    const rows = await engine.query(sql);
    timesMs.push(performance.now() - start);
    answers.check(engine.name, sql, rows);
  }
  return median(timesMs);
}

/** Keeps the kernel from writing back one step's files while the next step is timed. */
function flushDirtyPages(): Promise<void> {
  return startProgram("sync", []).finished;
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}
