import { Client, Query, types } from "pg";

import type { Cell, Connection, Row } from "./engine";
import { LOOPBACK, type WinnowServer } from "./winnow_server";

/** A connection to Winnow over TCP, through the `pg` package. */
export class WinnowSession implements Connection {
  readonly name = "winnow";

  private constructor(private readonly client: Client) {}

  static async open(server: WinnowServer): Promise<WinnowSession> {
    const client = new Client({
      host: LOOPBACK,
      port: server.postgresPort,
      database: "winnow",
      user: "bench",
      ssl: false,
    });
    // pg would read a timestamp as local time, and answers would then depend on the time zone.
    client.setTypeParser(types.builtins.TIMESTAMP, (text) => text);
    // Without a listener, a lost connection would end the harness before the query can fail.
    client.on("error", (error) => {
      console.error(`Connection to Winnow: ${error.message}`);
    });
    await client.connect();
    return new WinnowSession(client);
  }

  async query(sql: string): Promise<Row[]> {
    return (await this.client.query<Cell[]>({ text: sql, rowMode: "array" })).rows;
  }

  /** Hands each row to `visit`, which must not throw, as it arrives, and keeps none. */
  stream(sql: string, visit: (row: Row) => void): Promise<void> {
    const statement = { text: sql, rowMode: "array" };
    return new Promise((resolve, reject) => {
      const query = this.client.query(new Query<Cell[]>(statement));
      query.on("row", visit);
      query.on("error", reject);
      query.on("end", () => {
        resolve();
      });
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.end();
  }
}
