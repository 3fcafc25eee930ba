import type { AnswerBook } from "./answers";
import type { Connection } from "./engines/engine";

export interface Timed<Result> {
  readonly result: Result;
  readonly ms: number;
}

export async function timed<Result>(work: () => Promise<Result>): Promise<Timed<Result>> {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

/** In milliseconds. Throws on a differing answer. */
export async function timeStatement(
  connection: Connection,
  sql: string,
  answers: AnswerBook,
  respelt = sql,
): Promise<number> {
  const { result, ms } = await timed(() => connection.query(respelt));
  answers.check(connection.name, sql, result);
  return ms;
}

/** The times of two contenders. They take turns to go first, so a slow moment falls on both. */
export async function timeInTurns(
  pairs: number,
  timeFirst: (pair: number) => Promise<number>,
  timeSecond: (pair: number) => Promise<number>,
): Promise<{ first: number; second: number }[]> {
  const times = [];
  for (let pair = 0; pair < pairs; pair++) {
    times.push(
      pair % 2 === 0
        ? { first: await timeFirst(pair), second: await timeSecond(pair) }
        : { second: await timeSecond(pair), first: await timeFirst(pair) },
    );
  }
  return times;
}
