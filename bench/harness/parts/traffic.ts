import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { AnswerBook } from "../answers";
import { GeneratedLogs } from "../data/generator";
import type { Key } from "../data/keys";
import { sqlLiteral } from "../data/tables";
import { type Connection, type Engine, expectNumber, type Row } from "../engines/engine";
import { openEngine } from "../engines/open";
import { TRACE_LOOKUP } from "../queries";
import { Comparison } from "../report/comparison";
import type { Findings, Table } from "../report/findings";
import { median, percentile } from "../statistics";
import { timed, timeStatement } from "../timing";
import { copyOfAccessLogs, datasetOf, type Run } from "./run";

const CLIENTS = 16;
const ROWS_PER_INSERT = 100;
const INSERTS_PER_SECOND = 50;

/** The clients stop early if they run out of new keys. */
const MOST_LOOKUPS_PER_SECOND = 10_000;
const ROWS_PER_LOOKUP = 20;

/** To keep every answer would give the clients long pauses for garbage collection. */
const LOOKUPS_PER_KEPT_ANSWER = 10;

const CLIENTS_TABLE = {
  title: `Look-ups from ${CLIENTS} clients`,
  note: "Each asks for a new trace as soon as it has an answer. They share the engine's cores.",
};

const WRITING_TABLE = {
  title: "Look-ups in a table that is being written to",
  note:
    `One client looks up traces while another inserts ${ROWS_PER_INSERT} rows at a time, up to ` +
    `${INSERTS_PER_SECOND} times a second. ClickHouse does not sync its inserts.`,
};

export async function measureClients(run: Run): Promise<void> {
  const dataset = await datasetOf(run, "access");
  const traffic = await Traffic.draw(run, "clients");
  for (const name of run.options.engines) {
    await using engine = await dataset.open(name);
    await traffic.warmUp(engine);
    await traffic.send(engine, CLIENTS);
    await traffic.checkAnswers(engine);
  }
  traffic.report(run.findings, CLIENTS_TABLE);
}

export async function measureWriting(run: Run): Promise<void> {
  const traffic = await Traffic.draw(run, "writing");
  const inserts = await drawInserts(run);
  const written = new Comparison("higher");
  for (const name of run.options.engines) {
    using copy = await copyOfAccessLogs(run, name);
    await using engine = await openEngine(name, copy.folder);
    await traffic.warmUp(engine);

    await using writer = await engine.connect();
    // Untimed, since an engine may read its indexes for the first insert.
    await writer.query(inserts[0] ?? "");
    const end = new AbortController();
    const [{ result: count, ms }] = await Promise.all([
      timed(() => keepInserting(writer, inserts.slice(1), end.signal)),
      traffic.send(engine, 1).finally(() => {
        end.abort();
      }),
    ]);
    written.set(name, (count * ROWS_PER_INSERT) / (ms / 1000));

    const rows = run.options.size.rows + (1 + count) * ROWS_PER_INSERT;
    await expectNumber(engine, "SELECT count(*) FROM logs", rows);
    await traffic.checkAnswers(engine);
  }
  traffic.report(run.findings, WRITING_TABLE);
  run.findings.addRow(WRITING_TABLE, "rows written a second", written.cells());
}

/** A stream of look-ups that is sent to each engine in turn, and what it has met there. */
class Traffic {
  private readonly answers = new AnswerBook();
  private unchecked: { sql: string; rows: Row[] }[] = [];
  private readonly throughput = new Comparison("higher");
  private readonly medianMs = new Comparison();
  private readonly tailMs = new Comparison();

  private constructor(
    private readonly rehearsals: readonly string[],
    private readonly statements: readonly string[],
    private readonly seconds: number,
  ) {}

  static async draw(run: Run, purpose: string): Promise<Traffic> {
    const { rows, repetitions, seconds } = run.options.size;
    using keys = (await datasetOf(run, "access")).keys(purpose);
    const draw = (length: number) => Array.from({ length }, () => TRACE_LOOKUP.draw(keys, 0));
    const count = Math.min(seconds * MOST_LOOKUPS_PER_SECOND, Math.ceil(rows / ROWS_PER_LOOKUP));
    return new Traffic(draw(repetitions), draw(count), seconds);
  }

  async warmUp(engine: Engine): Promise<void> {
    await engine.warm?.();
    for (const sql of this.rehearsals) {
      await timeStatement(engine, sql, this.answers);
    }
  }

  /** Answers are compared afterwards, since that would delay the other clients. */
  async send(engine: Engine, clientCount: number): Promise<void> {
    const clients = await Promise.all(Array.from({ length: clientCount }, () => engine.connect()));
    const queue = this.statements.entries();
    const timesMs: number[] = [];
    const deadline = performance.now() + this.seconds * 1000;
    const keepAsking = async (client: Connection) => {
      for (const [number, sql] of queue) {
        const { result: rows, ms } = await timed(() => client.query(sql));
        timesMs.push(ms);
        if (rows.length === 0) {
          throw new Error(`${engine.name} found no row for\n${sql}`);
        }
        if (number % LOOKUPS_PER_KEPT_ANSWER === 0) {
          this.unchecked.push({ sql, rows });
        }
        if (performance.now() >= deadline) {
          return;
        }
      }
    };
    const { ms } = await timed(() => Promise.all(clients.map(keepAsking)));
    for (const client of clients) {
      await client[Symbol.asyncDispose]();
    }

    this.throughput.set(engine.name, timesMs.length / (ms / 1000));
    this.medianMs.set(engine.name, median(timesMs));
    this.tailMs.set(engine.name, percentile(timesMs, 99));
  }

  /** Against the other engines as far as they got, and the last against this one, now idle. */
  async checkAnswers(engine: Engine): Promise<void> {
    for (const { sql, rows } of this.unchecked) {
      this.answers.check(`${engine.name}, under load`, sql, rows);
    }
    for (const { sql } of this.unchecked.slice(-this.rehearsals.length)) {
      await timeStatement(engine, sql, this.answers);
    }
    this.unchecked = [];
  }

  report(findings: Findings, table: Table): void {
    findings.addRow(table, "look-ups a second", this.throughput.cellsWithGains());
    findings.addRow(table, "median (ms)", this.medianMs.cellsWithGains());
    findings.addRow(table, "99th percentile (ms)", this.tailMs.cellsWithGains());
  }
}

/** Rows from another seed, which changes no look-up's answer, dated after all of the table's. */
async function drawInserts({ options }: Run): Promise<string[]> {
  const count = 1 + options.size.seconds * INSERTS_PER_SECOND;
  const logs = new GeneratedLogs("access", count * ROWS_PER_INSERT, options.seed + 1);
  const tuples = (await logs.stream(text))
    .replace(/(?<="ts":")\d{4}/g, (year) => String(Number(year) + 10))
    .trimEnd()
    .split("\n")
    .map((line) => Object.values(JSON.parse(line) as Record<string, Key>))
    .map((values) => `(${values.map(sqlLiteral).join(", ")})`);
  return Array.from(
    { length: count },
    () => `INSERT INTO logs VALUES ${tuples.splice(0, ROWS_PER_INSERT).join(", ")}`,
  );
}

/** Returns how many it made. */
async function keepInserting(
  writer: Connection,
  inserts: readonly string[],
  end: AbortSignal,
): Promise<number> {
  const start = performance.now();
  for (const [made, sql] of inserts.entries()) {
    if (end.aborted) {
      return made;
    }
    await writer.query(sql);
    const next = start + ((made + 1) * 1000) / INSERTS_PER_SECOND;
    await sleep(Math.max(0, next - performance.now()));
  }
  return inserts.length;
}
