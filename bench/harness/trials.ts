import type { AnswerBook } from "./answers";
import type { KeySource } from "./data/keys";
import { LIST_COUNT } from "./data/side_tables";
import type { Engine } from "./engines/engine";
import type { Query } from "./queries";
import { median } from "./statistics";
import { timeStatement } from "./timing";

/** Each run of a join has a list of its own, and one list is for warming up. */
export const MOST_LONG_REPETITIONS = LIST_COUNT - 1;

/** The statements of one query. Every engine runs the same ones in the same order. */
export interface Trial {
  readonly query: Query;
  readonly warmUp: readonly string[];
  readonly timed: readonly string[];
}

export function drawTrial(query: Query, keys: KeySource, repetitions: number): Trial {
  const length = query.isLong ? Math.min(repetitions, MOST_LONG_REPETITIONS) : repetitions;
  return {
    query,
    warmUp: Array.from({ length }, () => query.draw(keys, 0)),
    timed: Array.from({ length }, (_, index) => query.draw(keys, index + 1)),
  };
}

/** The median, in milliseconds. Throws on a differing answer. */
export async function timeTrial(
  engine: Engine,
  trial: Trial,
  answers: AnswerBook,
): Promise<number> {
  const { indexedIn, respell, restate } = trial.query;
  const spell = (sql: string) => respell?.(sql, engine.name) ?? sql;
  for (const sql of trial.warmUp) {
    if (indexedIn?.includes(engine.name) && (await engine.ignoresIndexes?.(spell(sql)))) {
      throw new Error(`${engine.name} ignores its indexes, so its time would be unfair:\n${sql}`);
    }
    await timeStatement(engine, sql, answers, spell(sql));
  }

  const timesMs = [];
  for (const sql of trial.timed) {
    timesMs.push(await timeStatement(engine, sql, answers, spell(sql)));
  }
  if (restate) {
    for (const sql of new Set([...trial.warmUp, ...trial.timed])) {
      answers.check("restated", sql, await engine.query(restate(sql)));
    }
  }
  return median(timesMs);
}
