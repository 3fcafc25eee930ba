import { Client } from "pg";

import { LOOPBACK, type WinnowServer } from "../engines/winnow_server";

/** One connection, which can be ended from another. */
export class Session implements AsyncDisposable {
  private constructor(
    private readonly client: Client,
    readonly pid: number,
  ) {}

  static async open(server: WinnowServer): Promise<Session> {
    const client = new Client({
      host: LOOPBACK,
      port: server.postgresPort,
      database: "winnow",
      user: "bench",
    });
    await client.connect();
    const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
    return new Session(client, rows[0]?.pid ?? 0);
  }

  /** The first column, as text. */
  async column(sql: string): Promise<string[]> {
    const { rows } = await this.client.query<unknown[]>({ text: sql, rowMode: "array" });
    return rows.map((row) => String(row[0]));
  }

  async milliseconds(sql: string): Promise<number> {
    const start = performance.now();
    await this.client.query(sql);
    return performance.now() - start;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.end();
  }
}

/** For psql and pgbench. */
export function connectionString(server: WinnowServer): string {
  return `host=${LOOPBACK} port=${server.postgresPort} dbname=winnow user=bench`;
}
