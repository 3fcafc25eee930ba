import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { ProcessFigures } from "../process_figures";
import { type RunningProgram, startProgram, WINNOW_PROGRAM } from "../programs";
import { PEER_THREADS } from "./engine";

export const LOOPBACK = "127.0.0.1";

const READY_TIMEOUT_MS = 120_000;
const READY_POLL_MS = 5;

export type Settings = Readonly<Record<string, string>>;

/** A `winnow serve` process on free loopback ports. */
export class WinnowServer implements AsyncDisposable {
  readonly process: ProcessFigures;

  private constructor(
    private readonly program: RunningProgram,
    readonly postgresPort: number,
    readonly url: string,
  ) {
    this.process = new ProcessFigures(program.child.pid ?? NaN);
  }

  /** Resolves once the server is ready for queries. It has as many threads as the peers. */
  static async start(dataFolder: string, settings: Settings = {}): Promise<WinnowServer> {
    const [postgresPort, httpPort] = await findFreePorts();
    const changed = Object.entries({
      log_level: "error",
      threads: String(PEER_THREADS),
      ...settings,
    });
    const program = startProgram(WINNOW_PROGRAM, [
      "serve",
      ...["--data-dir", dataFolder],
      ...["--pg-port", String(postgresPort)],
      ...["--http-port", String(httpPort)],
      ...changed.flatMap(([key, value]) => ["--set", `${key}=${value}`]),
    ]);
    const url = `http://${LOOPBACK}:${httpPort}`;

    const ended = program.finished.then(() => {
      throw new Error("the server ended before it was ready");
    });
    await Promise.race([waitUntilReady(url), ended]);
    return new WinnowServer(program, postgresPort, url);
  }

  /** One commit of JSON Lines. */
  async ingest(table: string, lines: Buffer): Promise<void> {
    await this.request(`/ingest/${table}?format=ndjson`, { method: "POST", body: lines });
  }

  /** The sum of a metric's series. */
  async metric(name: string): Promise<number> {
    const series = new RegExp(`^${name}(?:\\{.*\\})? (\\S+)$`, "gm");
    const matches = [...(await this.request("/metrics")).matchAll(series)];
    if (matches.length === 0) {
      throw new Error(`the server has no metric ${name}`);
    }
    return matches.reduce((sum, match) => sum + Number(match[1]), 0);
  }

  /** Rejects unless the server drains and exits with status 0. */
  [Symbol.asyncDispose](): Promise<void> {
    this.program.child.kill("SIGTERM");
    return this.program.finished;
  }

  private async request(route: string, options?: RequestInit): Promise<string> {
    const response = await fetch(this.url + route, options);
    const body = await response.text();
    if (!response.ok) {
      throw new Error(`${route} gave ${response.status}: ${body}`);
    }
    return body;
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
