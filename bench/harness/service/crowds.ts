import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import type { WinnowServer } from "../engines/winnow_server";
import { median } from "../timing";
import { connectionString, Session } from "./sessions";

const MEGABYTE = 1e6;
const CROWD_CONNECTIONS = 500;
const CROWD_SECONDS = 60;
const SETTLING_MS = 10_000;
const LOOK_UPS = 3000;
const FULL_SCAN =
  "SELECT count(*) FROM logs WHERE message ~ '[0-9]+ [a-z]+ [0-9]+x' OR path ~ 'x$'";
/** A slow client stops for this long after each so many bytes. */
const PAUSE_MS = 200;
const BYTES_BETWEEN_PAUSES = 16 * MEGABYTE;

function megabytes(bytes: number): string {
  return `${(bytes / MEGABYTE).toFixed(0)} MB`;
}

async function runPgbench(
  server: WinnowServer,
  script: string,
  connections: number,
  seconds: number,
): Promise<string> {
  const load = ["-c", String(connections), "-T", String(seconds)];
  // It exits with an error if any statement fails.
  const { stdout } = await promisify(execFile)("pgbench", [
    ...["-n", "-M", "prepared", "-f", script, ...load, connectionString(server)],
  ]);
  return /actually processed: (\d+)/.exec(stdout)?.[1] ?? "none";
}

export async function measureCrowd(server: WinnowServer, folder: string): Promise<string> {
  await using session = await Session.open(server);
  const [lastUser] = await session.column("SELECT max(user_id) FROM logs");
  const script = path.join(folder, "look_up.sql");
  fs.writeFileSync(
    script,
    `\\set id random(1, ${String(lastUser)})\nSELECT * FROM logs WHERE user_id = :id\n`,
  );

  await runPgbench(server, script, 1, 5);
  await sleep(SETTLING_MS);
  const before = server.memoryBytes();
  server.forgetPeakMemory();
  const count = await runPgbench(server, script, CROWD_CONNECTIONS, CROWD_SECONDS);
  await sleep(SETTLING_MS);
  return (
    `${CROWD_CONNECTIONS} connections for ${CROWD_SECONDS} s: ${count} look-ups and no error. Memory: ` +
    `${megabytes(before)} before, ${megabytes(server.peakMemoryBytes())} at most, ` +
    `${megabytes(server.memoryBytes())} after.`
  );
}

async function timeLookUps(session: Session, traces: readonly string[]): Promise<number[]> {
  const times = [];
  for (const trace of traces) {
    times.push(await session.milliseconds(`SELECT * FROM logs WHERE trace_id = '${trace}'`));
  }
  return times.sort((left, right) => left - right);
}

export async function measureLookUpsUnderScans(server: WinnowServer): Promise<string> {
  await using session = await Session.open(server);
  const traces = await session.column(
    `SELECT trace_id FROM logs ORDER BY trace_id DESC LIMIT ${12 * LOOK_UPS}`,
  );
  const distinct = [...new Set(traces)];
  const idle = median(await timeLookUps(session, distinct.slice(0, LOOK_UPS)));

  const end = new AbortController();
  const keepScanning = async () => {
    await using scanner = await Session.open(server);
    while (!end.signal.aborted) {
      await scanner.column(FULL_SCAN);
    }
  };
  const scans = Promise.all([keepScanning(), keepScanning()]);
  await sleep(500);
  const busy = await timeLookUps(session, distinct.slice(-LOOK_UPS));
  end.abort();
  await scans;

  const worst = busy[Math.floor(busy.length * 0.99)] ?? NaN;
  return (
    `A look-up's median is ${idle.toFixed(2)} ms. Beside two full scans it is ${median(busy).toFixed(2)} ms, and ` +
    `the 99th percentile ${worst.toFixed(2)} ms: ${(worst / idle).toFixed(1)} times the idle median.`
  );
}

export async function measureSlowReader(server: WinnowServer): Promise<string> {
  await sleep(SETTLING_MS);
  const before = server.memoryBytes();
  server.forgetPeakMemory();
  const psql = spawn("psql", ["-X", "-c", "COPY logs TO STDOUT", connectionString(server)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(psql, "exit");

  let bytes = 0;
  for await (const piece of psql.stdout as AsyncIterable<Buffer>) {
    if ((bytes % BYTES_BETWEEN_PAUSES) + piece.length >= BYTES_BETWEEN_PAUSES) {
      await sleep(PAUSE_MS);
    }
    bytes += piece.length;
  }
  if ((await ended)[0] !== 0) {
    throw new Error("psql failed");
  }
  return `Streaming the table (${megabytes(bytes)}) to a slow client adds ${megabytes(server.peakMemoryBytes() - before)} at most.`;
}
