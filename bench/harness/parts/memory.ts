import { DatabaseError } from "pg";

import { GeneratedLogs, type Summary } from "../data/generator";
import { loadPiped } from "../data/piped";
import { expectNumber } from "../engines/engine";
import { Winnow } from "../engines/winnow";
import { MEGABYTE } from "../files";
import { atLeast } from "../report/findings";
import { formatCount } from "../report/markdown";
import type { Run } from "./run";

const OUT_OF_MEMORY = "53200";

/** Throws unless the answer is the one that the generator has worked out from its rows. */
type Check = (winnow: Winnow, summary: Summary, onFirstRow: () => void) => Promise<void>;

const STATEMENTS: Record<string, Check> = {
  "count(DISTINCT trace_id)": (winnow, summary) =>
    expectNumber(winnow, "SELECT count(DISTINCT trace_id) FROM logs", summary.traces),
  "a sort by request_id": checkSort,
  // Request ids are unique, so each row must meet itself, once, and no other.
  "a self-join on request_id": (winnow, summary) =>
    expectNumber(
      winnow,
      "SELECT sum(a.bytes * b.status) FROM logs a JOIN logs b USING (request_id)",
      summary.bytes_by_status,
    ),
};

export async function measureMemory({ options, workspace, findings }: Run): Promise<void> {
  const { largeRows, memoryLimit } = options.size;
  const logs = new GeneratedLogs("access", largeRows, options.seed);
  const { folder } = await loadPiped(workspace, logs);
  const summary = await logs.summarize();
  const table = {
    title: "Larger than memory",
    note:
      `${formatCount(largeRows)} rows, with \`max_server_memory\` at ${memoryLimit}, which ` +
      "leaves out caches and filters. The sort's time includes reading and checking every row.",
  };

  let finished = 0;
  for (const [name, check] of Object.entries(STATEMENTS)) {
    // A new process, so that its peak is this statement's.
    await using winnow = await Winnow.open(folder, { max_server_memory: memoryLimit });
    const start = performance.now();
    const elapsedSeconds = () => (performance.now() - start) / 1000;
    let firstRowSeconds = NaN;
    const fits = await fitsMemory(
      check(winnow, summary, () => (firstRowSeconds = elapsedSeconds())),
    );
    finished += Number(fits);
    findings.addRow(table, fits ? name : `${name}: **out of memory**`, {
      "Time (s)": elapsedSeconds(),
      "To the first row (s)": firstRowSeconds,
      "Peak resident memory (MB)": winnow.process.peakMemoryBytes() / MEGABYTE,
    });
  }
  const all = atLeast(Object.keys(STATEMENTS).length, "");
  findings.addTarget("larger than memory: statements that finish", all, finished);
}

async function fitsMemory(statement: Promise<void>): Promise<boolean> {
  try {
    await statement;
    return true;
  } catch (error) {
    if (error instanceof DatabaseError && error.code === OUT_OF_MEMORY) {
      console.error(`  ${error.message}`);
      return false;
    }
    throw error;
  }
}

/** The keys must rise strictly, and the checksum shows that each kept its own values. */
async function checkSort(winnow: Winnow, summary: Summary, onFirstRow: () => void): Promise<void> {
  const sql = "SELECT request_id, user_id, bytes FROM logs ORDER BY request_id";
  const seen = { rows: 0, rowsOutOfOrder: 0, checksum: 0 };
  let previous = "";
  await winnow.session.stream(sql, ([request, user, bytes]) => {
    if (seen.rows === 0) {
      onFirstRow();
    }
    const id = String(request);
    const term = Math.imul(Number(user) + Number(bytes), parseInt(id.slice(-4), 16));
    seen.rows += 1;
    seen.rowsOutOfOrder += Number(id <= previous);
    seen.checksum = (seen.checksum + term) >>> 0;
    previous = id;
  });

  const expected = { rows: summary.rows, rowsOutOfOrder: 0, checksum: summary.checksum };
  if (JSON.stringify(seen) !== JSON.stringify(expected)) {
    throw new Error(`${sql}\ngave ${JSON.stringify(seen)}, and not ${JSON.stringify(expected)}`);
  }
}
