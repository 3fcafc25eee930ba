import { AnswerBook } from "../answers";
import { Winnow } from "../engines/winnow";
import { ratio } from "../report/findings";
import { median } from "../statistics";
import { timeInTurns, timeStatement } from "../timing";
import { copyOfAccessLogs, type Run } from "./run";

const MOST_PAIRS = 41;

const TABLE = {
  title: "A runtime filter that rejects nothing",
  note:
    "`logs` is joined with all the values of a column, with the filter and without, in turns. " +
    "One pair differs by far more than the cost that is sought, so there are two estimates.",
};

export async function measureIdleFilters(run: Run): Promise<void> {
  using copy = await copyOfAccessLogs(run, "winnow");
  await using winnow = await Winnow.open(copy.folder);
  const answers = new AnswerBook();

  for (const column of ["path", "user_id", "trace_id"]) {
    await winnow.query(`CREATE TABLE all_${column} AS SELECT DISTINCT ${column} FROM logs`);
    const sql = `SELECT count(*), sum(bytes) FROM logs JOIN all_${column} USING (${column})`;
    const timeWithFilter = (state: "on" | "off") => async () => {
      await winnow.query(`SET runtime_filter = ${state}`);
      return timeStatement(winnow, sql, answers);
    };
    const count = Math.min(run.options.size.repetitions, MOST_PAIRS);
    const pairs = await timeInTurns(count, timeWithFilter("on"), timeWithFilter("off"));

    const onMs = pairs.map((pair) => pair.first);
    const offMs = pairs.map((pair) => pair.second);
    run.findings.addRow(TABLE, column, {
      "With (ms)": median(onMs),
      "Without (ms)": median(offMs),
      "Median ratio": ratio(median(pairs.map((pair) => pair.first / pair.second))),
      "Of the fastest": ratio(Math.min(...onMs) / Math.min(...offMs)),
    });
  }
}
