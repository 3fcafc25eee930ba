import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { queryText } from "../../engines/engine";
import type { Winnow } from "../../engines/winnow";
import { LOOPBACK } from "../../engines/winnow_server";
import { MEGABYTE } from "../../files";
import { outputOf, readProgram } from "../../programs";
import { TRACE_LOOKUP } from "../../queries";
import { ratio } from "../../report/findings";
import { median, percentile } from "../../statistics";
import { timed } from "../../timing";
import { datasetOf, type Run } from "../run";

const CROWD_CONNECTIONS = 500;
/** In multiples of `--seconds`, which is also how long the server is left to settle. */
const CROWD_LENGTH = 6;
const LOOKUPS_PER_REPETITION = 60;
const FULL_SCAN =
  "SELECT count(*) FROM logs WHERE message ~ '[0-9]+ [a-z]+ [0-9]+x' OR path ~ 'x$'";
/** A slow client stops for this long after each so many bytes. */
const PAUSE_MS = 200;
const BYTES_BETWEEN_PAUSES = 16 * MEGABYTE;

const TABLE = { title: "Beside other clients", note: "The clients share the server's cores." };

export async function measureSlowReader(run: Run, winnow: Winnow): Promise<void> {
  const before = await settledMemoryBytes(run, winnow);
  winnow.process.forgetPeakMemory();
  const parameters = ["-X", "-c", "COPY logs TO STDOUT", connectionString(winnow)];
  const bytes = await readProgram("psql", parameters, async (output) => {
    let read = 0;
    for await (const piece of output as AsyncIterable<Buffer>) {
      if ((read % BYTES_BETWEEN_PAUSES) + piece.length >= BYTES_BETWEEN_PAUSES) {
        await sleep(PAUSE_MS);
      }
      read += piece.length;
    }
    return read;
  });

  const growth = winnow.process.peakMemoryBytes() - before;
  run.findings.addRow(TABLE, "COPY to a slow client: sent (MB)", { Winnow: bytes / MEGABYTE });
  run.findings.addRow(TABLE, "the server grows by (MB)", { Winnow: growth / MEGABYTE });
}

export async function measureCrowd(run: Run, winnow: Winnow): Promise<void> {
  const lastUser = await queryText(winnow, "SELECT max(user_id) FROM logs");
  const script = path.join(run.workspace.scratchFolder, "look_up.sql");
  fs.writeFileSync(
    script,
    `\\set id random(1, ${lastUser})\nSELECT * FROM logs WHERE user_id = :id\n`,
  );

  const seconds = CROWD_LENGTH * run.options.size.seconds;
  await runPgbench(winnow, script, 1, run.options.size.seconds);
  const before = await settledMemoryBytes(run, winnow);
  winnow.process.forgetPeakMemory();
  const count = await runPgbench(winnow, script, CROWD_CONNECTIONS, seconds);
  const after = await settledMemoryBytes(run, winnow);

  const crowd = `${CROWD_CONNECTIONS} connections for ${seconds} s: look-ups, with no error`;
  run.findings.addRow(TABLE, crowd, { Winnow: count });
  const memory = { before, "at most": winnow.process.peakMemoryBytes(), after };
  for (const [when, bytes] of Object.entries(memory)) {
    run.findings.addRow(TABLE, `the server's memory ${when} (MB)`, { Winnow: bytes / MEGABYTE });
  }
}

export async function measureLookupsUnderScans(run: Run, winnow: Winnow): Promise<void> {
  using keys = (await datasetOf(run, "access")).keys("service");
  const timeLookups = async () => {
    const length = LOOKUPS_PER_REPETITION * run.options.size.repetitions;
    const timesMs = [];
    for (const sql of Array.from({ length }, () => TRACE_LOOKUP.draw(keys, 0))) {
      timesMs.push((await timed(() => winnow.query(sql))).ms);
    }
    return timesMs;
  };
  const idleMs = median(await timeLookups());

  const end = new AbortController();
  const keepScanning = async () => {
    await using scanner = await winnow.connect();
    while (!end.signal.aborted) {
      await scanner.query(FULL_SCAN);
    }
  };
  const scans = Promise.all([keepScanning(), keepScanning()]);
  await sleep(500);
  const busyMs = await timeLookups();
  end.abort();
  await scans;

  const figures = {
    "a look-up's median, idle (ms)": idleMs,
    "beside two full scans (ms)": median(busyMs),
    "its 99th percentile then (ms)": percentile(busyMs, 99),
    "that over the idle median": ratio(percentile(busyMs, 99) / idleMs),
  };
  for (const [row, figure] of Object.entries(figures)) {
    run.findings.addRow(TABLE, row, { Winnow: figure });
  }
}

async function settledMemoryBytes({ options }: Run, winnow: Winnow): Promise<number> {
  await sleep(options.size.seconds * 1000);
  return winnow.process.memoryBytes();
}

/** Returns how many statements ran. pgbench exits with an error if any fails. */
async function runPgbench(
  winnow: Winnow,
  script: string,
  connections: number,
  seconds: number,
): Promise<number> {
  const load = ["-c", String(connections), "-T", String(seconds)];
  const parameters = ["-n", "-M", "prepared", "-f", script, ...load, connectionString(winnow)];
  return Number(/actually processed: (\d+)/.exec(await outputOf("pgbench", parameters))?.[1]);
}

function connectionString({ server }: Winnow): string {
  return `host=${LOOPBACK} port=${server.postgresPort} dbname=winnow user=bench`;
}
