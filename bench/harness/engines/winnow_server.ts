import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { type RunningProgram, startProgram, WINNOW_PROGRAM } from "../programs";

export const LOOPBACK = "127.0.0.1";

const READY_TIMEOUT_MS = 30_000;
const READY_POLL_MS = 20;

/** A `winnow serve` process at its default settings, on free loopback ports. */
export class WinnowServer {
  private constructor(
    private readonly program: RunningProgram,
    readonly postgresPort: number,
    readonly url: string,
  ) {}

  /** Resolves once the server is ready for queries. */
  static async start(dataFolder: string): Promise<WinnowServer> {
    const [postgresPort, httpPort] = await findFreePorts();
    const program = startProgram(WINNOW_PROGRAM, [
      "serve",
      ...["--data-dir", dataFolder],
      ...["--pg-port", String(postgresPort)],
      ...["--http-port", String(httpPort)],
    ]);
    const url = `http://${LOOPBACK}:${httpPort}`;

    const ended = program.finished.then(() => {
      throw new Error("the server ended before it was ready");
    });
    await Promise.race([waitUntilReady(url), ended]);
    return new WinnowServer(program, postgresPort, url);
  }

  memoryBytes(): number {
    return this.statusBytes("VmRSS");
  }

  peakMemoryBytes(): number {
    return this.statusBytes("VmHWM");
  }

  forgetPeakMemory(): void {
    fs.writeFileSync(this.processFile("clear_refs"), "5");
  }

  /** Rejects unless the server drains and exits with status 0. */
  stop(): Promise<void> {
    this.program.child.kill("SIGTERM");
    return this.program.finished;
  }

  private processFile(name: string): string {
    return `/proc/${String(this.program.child.pid)}/${name}`;
  }

  private statusBytes(field: string): number {
    const status = fs.readFileSync(this.processFile("status"), "utf8");
    const kibibytes = new RegExp(`^${field}:\\s*(\\d+) kB$`, "m").exec(status)?.[1];
    if (kibibytes === undefined) {
      throw new Error(`no ${field} in ${this.processFile("status")}`);
    }
    return Number(kibibytes) * 1024;
  }
}

/** Holds both ports until both are known, so that they differ. */
async function findFreePorts(): Promise<[number, number]> {
  const first = net.createServer().listen(0, LOOPBACK);
  const second = net.createServer().listen(0, LOOPBACK);
  await Promise.all([once(first, "listening"), once(second, "listening")]);

  const portOf = (server: net.Server) => (server.address() as net.AddressInfo).port;
  const ports: [number, number] = [portOf(first), portOf(second)];
  await Promise.all([once(first.close(), "close"), once(second.close(), "close")]);
  return ports;
}

async function waitUntilReady(url: string): Promise<void> {
  const deadline = AbortSignal.timeout(READY_TIMEOUT_MS);
  while (!deadline.aborted) {
    const response = await fetch(`${url}/ready`, { signal: deadline }).catch(() => undefined);
    await response?.body?.cancel();
    if (response?.ok) {
      return;
    }
    await sleep(READY_POLL_MS);
  }
  throw new Error(`${url} was not ready within ${READY_TIMEOUT_MS} ms`);
}
