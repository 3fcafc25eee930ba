import { type Connection, expectNumber, queryText } from "../engines/engine";
import { Winnow } from "../engines/winnow";
import { ACCESS_SCANS } from "../queries";
import { atMost, ratio } from "../report/findings";
import { median } from "../statistics";
import { timed, timeInTurns } from "../timing";
import { copyOfAccessLogs, type Run } from "./run";

const MOST_PAIRS = 21;

const DELETED_SHARES = [
  { percent: 1, mostCost: 1.1 },
  { percent: 10, mostCost: 1.25 },
  { percent: 50, mostCost: 1.5 },
];

const SCANS_TABLE = {
  title: "Scans with rows deleted",
  note: "The time over that with none deleted. The deleted rows are spread over every block.",
};

const DELETE_TABLE = {
  title: "The DELETE of one user",
  note: "The look-up and the DELETE are of different users, so neither warms the other's blocks.",
};

export async function measureDeletes(run: Run): Promise<void> {
  using copy = await copyOfAccessLogs(run, "winnow");
  await using winnow = await Winnow.open(copy.folder);
  await measureThinnedScans(run, winnow);
  await measureDeleteCost(run, winnow);
}

/** The rows go in a transaction, so that another connection reads the same files with none gone. */
async function measureThinnedScans({ options, findings }: Run, intact: Winnow): Promise<void> {
  await using thinned = await intact.connect();
  await thinned.query("BEGIN");
  for (const { percent, mostCost } of DELETED_SHARES) {
    const isDeleted = `user_id % 100 < ${percent}`;
    await thinned.query(`DELETE FROM logs WHERE ${isDeleted}`);
    const left = await queryText(intact, `SELECT sum(bytes) FROM logs WHERE NOT ${isDeleted}`);
    await expectNumber(thinned, "SELECT sum(bytes) FROM logs", Number(left));

    const costs = [];
    for (const { name, sql } of ACCESS_SCANS) {
      const pairs = await timeInTurns(
        Math.min(options.size.repetitions, MOST_PAIRS),
        () => timeMs(thinned, sql),
        () => timeMs(intact, sql),
      );
      const cost = median(pairs.map((pair) => pair.first / pair.second));
      findings.addRow(SCANS_TABLE, name, { [`${percent}%`]: ratio(cost) });
      costs.push(cost);
    }
    const what = `scans with ${percent}% deleted, time over none, the worst`;
    findings.addTarget(what, atMost(mostCost, "×"), Math.max(...costs));
  }
  await thinned.query("ROLLBACK");
}

async function measureDeleteCost({ options, findings }: Run, winnow: Winnow): Promise<void> {
  const users = await winnow.query(`SELECT DISTINCT user_id FROM
    (SELECT user_id FROM logs LIMIT ${4 * options.size.repetitions}) first_rows`);
  const conditions = users.map((row) => `user_id = ${String(row[0])}`);
  const insert = `INSERT INTO logs VALUES (now(), md5('a'), md5('b')::uuid, '10.0.0.1', -1,
    'service', 'host', 'GET', '/', 200, 1, 1.5, 'one row')`;

  const lookups = [];
  const inserts = [];
  const deletes = [];
  for (let index = 1; index < conditions.length; index += 2) {
    lookups.push(await timeMs(winnow, `SELECT * FROM logs WHERE ${conditions[index - 1]}`));
    inserts.push(await timeMs(winnow, insert));
    deletes.push(await timeMs(winnow, `DELETE FROM logs WHERE ${conditions[index]}`));
  }
  const deleted = conditions.filter((_, index) => index % 2 === 1).join(" OR ");
  await winnow.query("SET disabled_rules = 'extract_keys'");
  await expectNumber(winnow, `SELECT count(*) FROM logs WHERE ${deleted}`, 0);
  await winnow.query("RESET disabled_rules");

  findings.addRow(DELETE_TABLE, "time (ms)", {
    DELETE: median(deletes),
    "Look-up": median(lookups),
    "One-row insert": median(inserts),
  });
  findings.addTarget(
    "DELETE of one user, time over a look-up and two inserts",
    atMost(1, "×"),
    median(deletes) / (median(lookups) + 2 * median(inserts)),
  );
}

async function timeMs(connection: Connection, sql: string): Promise<number> {
  return (await timed(() => connection.query(sql))).ms;
}
