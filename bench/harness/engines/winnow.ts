import type { Readable } from "node:stream";

import type { GeneratedLogs } from "../data/generator";
import {
  type ColumnKind,
  type Columns,
  EVENTS,
  listColumns,
  LOG_COLUMNS,
  type Shape,
  type TableFile,
} from "../data/tables";
import { folderBytes } from "../files";
import type { ProcessFigures } from "../process_figures";
import { runProgram, WINNOW_PROGRAM } from "../programs";
import { type Engine, queryText, type Row } from "./engine";
import { type Settings, WinnowServer } from "./winnow_server";
import { WinnowSession } from "./winnow_session";

const TYPES: Record<ColumnKind, string> = {
  time: "timestamp",
  integer: "integer",
  bigint: "bigint",
  double: "double precision",
  label: "text",
  text: "text",
  uuid: "uuid",
  address: "inet",
  network: "inet",
  attributes: "jsonb",
};

/** Winnow as its users reach it: a separate process, asked over TCP. */
export class Winnow implements Engine {
  readonly name = "winnow";
  readonly process: ProcessFigures;

  private constructor(
    private readonly folder: string,
    readonly server: WinnowServer,
    readonly session: WinnowSession,
  ) {
    this.process = server.process;
  }

  static async open(folder: string, settings?: Settings): Promise<Winnow> {
    const server = await WinnowServer.start(folder, settings);
    return new Winnow(folder, server, await WinnowSession.open(server));
  }

  version(): Promise<string> {
    return queryText(this, "SELECT version()");
  }

  async loadLogs({ name, columns, file }: TableFile): Promise<void> {
    await this.create(name, columns);
    await this.fill(name, file);
  }

  loadSideTable(table: TableFile): Promise<void> {
    return this.loadLogs(table);
  }

  async create(table: string, columns: Columns): Promise<void> {
    const declared = listColumns(columns, (name, kind) => `${name} ${TYPES[kind]}`);
    await this.query(`CREATE TABLE ${table} (${declared})`);
  }

  /** As `loadLogs`, through a pipe. */
  async loadGenerated(logs: GeneratedLogs): Promise<void> {
    await this.create("logs", LOG_COLUMNS[logs.shape]);
    await logs.stream((lines) => this.fill("logs", "-", lines));
  }

  async finishLoading(shape: Shape): Promise<void> {
    if (shape === "access") {
      await this.query(`CREATE TABLE events AS ${EVENTS}`);
      await this.query("OPTIMIZE events");
    }
  }

  query(sql: string): Promise<Row[]> {
    return this.session.query(sql);
  }

  connect(): Promise<WinnowSession> {
    return WinnowSession.open(this.server);
  }

  diskBytes(): Promise<number> {
    return Promise.resolve(folderBytes(this.folder));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.session[Symbol.asyncDispose]();
    await this.server[Symbol.asyncDispose]();
  }

  private async fill(table: string, file: string, input?: Readable): Promise<void> {
    const parameters = ["load", table, file, "--url", this.server.url];
    await runProgram(WINNOW_PROGRAM, parameters, { input, output: "ignore" });
    await this.query(`OPTIMIZE ${table}`);
  }
}
