import type { Readable } from "node:stream";

import { AnswerBook } from "../answers";
import { GeneratedLogs } from "../data/generator";
import type { KeySource } from "../data/keys";
import { sampleKeys } from "../data/piped";
import { LOG_COLUMNS } from "../data/tables";
import { expectNumber } from "../engines/engine";
import { Winnow } from "../engines/winnow";
import { MEGABYTE } from "../files";
import { KEY_LOOKUPS, TRACE_LOOKUP } from "../queries";
import { atLeast, type Findings, ratio, type Table, under } from "../report/findings";
import { formatCount } from "../report/markdown";
import { mean, median, percentile } from "../statistics";
import { timed, timeStatement } from "../timing";
import { drawTrial, timeTrial } from "../trials";
import type { Run } from "./run";

const ROWS_PER_PARTITION = 1000;
const NO_MERGES = { "merge.enabled": "false" };
const NEWLINE = 0x0a;

export async function measurePartitions(run: Run): Promise<void> {
  const { options, workspace, findings } = run;
  const { partitions } = options.size;
  const subject = `${formatCount(partitions)} partitions`;
  const logs = new GeneratedLogs("access", partitions * ROWS_PER_PARTITION, options.seed);
  const { folder, cost: commitsMs } = await workspace.loaded(
    `${logs.name}/winnow-partitions`,
    (folder) => commitPartitions(folder, logs),
  );
  using keys = await sampleKeys(workspace, logs);
  const firstLookup = TRACE_LOOKUP.draw(keys, 0);

  const restart = await timed(() => Winnow.open(folder, NO_MERGES));
  await using winnow = restart.result;
  const firstLookupMs = await timeStatement(winnow, firstLookup, new AnswerBook());
  const memoryBytes = winnow.process.memoryBytes();
  await expectNumber(winnow, "SELECT count(*) FROM system.partitions", partitions);
  await expectNumber(winnow, "SELECT count(*) FROM logs", logs.rows);

  await measurePruning(run, subject, winnow, keys);
  const restartTable = { title: `${subject}: a restart`, note: "The page cache is warm." };
  findings.addRow(restartTable, "Winnow", {
    "Ready after (s)": restart.ms / 1000,
    "The first look-up (ms)": firstLookupMs,
    "Memory (MB)": memoryBytes / MEGABYTE,
  });
  findings.addTarget(`${subject}: ready after a restart`, under(5, " s"), restart.ms / 1000);
  if (commitsMs) {
    reportCommits(findings, subject, commitsMs);
  }
}

/** Returns the time of each commit, in milliseconds. */
async function commitPartitions(folder: string, logs: GeneratedLogs): Promise<number[]> {
  await using winnow = await Winnow.open(folder, NO_MERGES);
  await winnow.create("logs", LOG_COLUMNS.access);
  return await logs.stream(async (lines) => {
    const timesMs = [];
    for await (const batch of inBatches(lines)) {
      timesMs.push((await timed(() => winnow.server.ingest("logs", batch))).ms);
    }
    return timesMs;
  });
}

/** The lines of each whole partition. */
async function* inBatches(lines: Readable): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let count = 0;
  for await (const chunk of lines as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, end + 1)) {
      if (++count % ROWS_PER_PARTITION === 0) {
        yield Buffer.concat([...pieces, chunk.subarray(start, end + 1)]);
        pieces = [];
        start = end + 1;
      }
    }
    pieces.push(chunk.subarray(start));
  }
}

async function measurePruning(
  { options, findings }: Run,
  subject: string,
  winnow: Winnow,
  keys: KeySource,
): Promise<void> {
  const table: Table = {
    title: `${subject}: look-ups`,
    note:
      `Each has ${formatCount(ROWS_PER_PARTITION)} rows, and merges are off. A probe is the ` +
      "server's time on ranges and filters, over the partitions whose filter it asked.",
  };
  const answers = new AnswerBook();
  const gains = [];
  const probesNs = [];
  for (const query of KEY_LOOKUPS) {
    const trial = drawTrial(query, keys, options.size.repetitions);
    await winnow.query("SET partition_bloom_pruning = on");
    // The first look-up of a column lays its filters out.
    await timeStatement(winnow, query.draw(keys, 0), answers);
    const before = await countProbes(winnow);
    const onMs = await timeTrial(winnow, trial, answers);
    const after = await countProbes(winnow);
    await winnow.query("SET partition_bloom_pruning = off");
    const offMs = await timeTrial(winnow, trial, answers);

    const probeNs = ((after.seconds - before.seconds) * 1e9) / (after.count - before.count);
    gains.push(offMs / onMs);
    probesNs.push(probeNs);
    findings.addRow(table, query.name, {
      "Pruning on (ms)": onMs,
      "Off (ms)": offMs,
      Gain: ratio(offMs / onMs),
      "A probe (ns)": probeNs,
    });
  }

  const [worstGain, worstProbeNs] = [Math.min(...gains), Math.max(...probesNs)];
  findings.addTarget(`${subject}: look-ups vs pruning off, the worst`, atLeast(5, "×"), worstGain);
  findings.addTarget(`${subject}: a probe, the worst`, under(50, " ns"), worstProbeNs);
}

async function countProbes({ server }: Winnow): Promise<{ seconds: number; count: number }> {
  return {
    seconds: await server.metric("hdx_partition_bloom_probe_seconds_sum"),
    count: await server.metric("hdx_partition_bloom_partitions_checked_total"),
  };
}

function reportCommits(findings: Findings, subject: string, timesMs: readonly number[]): void {
  const table = { title: `${subject}: commits`, note: "Each is one request to `/ingest`." };
  const count = Math.ceil(timesMs.length / 10);
  const statistics = {
    median,
    mean,
    "99th percentile": (values: readonly number[]) => percentile(values, 99),
  };
  for (const [name, compute] of Object.entries(statistics)) {
    const [first, last] = [compute(timesMs.slice(0, count)), compute(timesMs.slice(-count))];
    findings.addRow(table, `${name} (ms)`, {
      [`The first ${formatCount(count)}`]: first,
      [`The last ${formatCount(count)}`]: last,
      Growth: ratio(last / first),
    });
  }
}
