import { setTimeout as sleep } from "node:timers/promises";

import { DatabaseError } from "pg";

import { type Connection, queryText } from "../../engines/engine";
import type { Winnow } from "../../engines/winnow";
import type { Findings } from "../../report/findings";
import { timed } from "../../timing";

const QUERY_CANCELED = "57014";
/** Each statement is cancelled at this many points, spread over the time that it takes. */
const POINTS = 6;

const TABLE = {
  title: "Cancels",
  note: `Each statement is cancelled at ${POINTS} points of its run.`,
};

const lastRowOf = (query: string) => `SELECT * FROM (${query}) q OFFSET 1e12`;

const OPERATORS: Record<string, string> = {
  scan: "SELECT count(*) FROM logs WHERE regexp_replace(message, '[0-9]+', 'n', 'g') = ''",
  group: lastRowOf("SELECT request_id, max(message) FROM logs GROUP BY 1"),
  distinct: "SELECT count(DISTINCT request_id), count(DISTINCT message) FROM logs",
  sort: lastRowOf("SELECT message, request_id FROM logs ORDER BY 1, 2"),
  join: "SELECT max(a.message || b.path) FROM logs a FULL JOIN logs b USING (request_id)",
  "search join":
    "SELECT count(*) FROM logs a JOIN (SELECT DISTINCT trace_id FROM logs) b ON has_token(a.path, b.trace_id)",
  window: lastRowOf("SELECT max(bytes) OVER (ORDER BY request_id ROWS 999 PRECEDING) FROM logs"),
  percentile: "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY message) FROM logs",
  "ordered aggregate": "SELECT length(string_agg(host, '' ORDER BY request_id)) FROM logs",
  "set operation": lastRowOf(
    "SELECT request_id FROM logs INTERSECT ALL SELECT request_id FROM logs",
  ),
  insert: "CREATE TABLE copied AS SELECT * FROM logs WHERE user_id % 4 = 0",
  update: "UPDATE logs SET status = 0 WHERE user_id % 4 = 0",
  "long statement": `SELECT ${Array.from({ length: 200_000 }, (_, n) => `user_id = -${n}`).join(" OR ")} FROM logs LIMIT 1`,
};

/** From the cancel to the statement's end, however it ends. */
async function timeCancel(
  session: Connection,
  cancel: () => Promise<unknown>,
  sql: string,
  afterMs: number,
): Promise<number> {
  const ended = session.query(sql).then(
    () => performance.now(),
    (error: unknown) => {
      if (error instanceof DatabaseError && error.code === QUERY_CANCELED) {
        return performance.now();
      }
      throw error;
    },
  );
  await Promise.race([sleep(afterMs), ended]);
  const start = performance.now();
  await cancel();
  return Math.max((await ended) - start, 0);
}

async function undone<Result>(session: Connection, work: () => Promise<Result>): Promise<Result> {
  await session.query("BEGIN");
  const result = await work();
  await session.query("ROLLBACK");
  return result;
}

export async function measureCancels(findings: Findings, winnow: Winnow): Promise<void> {
  await using session = await winnow.connect();
  const backend = await queryText(session, "SELECT pg_backend_pid()");
  const cancel = () => winnow.query(`SELECT pg_cancel_backend(${backend})`);
  for (const [name, sql] of Object.entries(OPERATORS)) {
    const whole = await undone(session, () => timed(() => session.query(sql)));
    let slowest = 0;
    for (let point = 0.5; point < POINTS; point++) {
      const delay = await undone(session, () =>
        timeCancel(session, cancel, sql, (whole.ms * point) / POINTS),
      );
      slowest = Math.max(slowest, delay);
    }
    findings.addRow(TABLE, name, { "Runs for (ms)": whole.ms, "Slowest cancel (ms)": slowest });
  }
}
