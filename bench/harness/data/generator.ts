import fs from "node:fs";
import type { Readable } from "node:stream";

import { GENERATOR_PROGRAM, outputOf, readProgram, runProgram } from "../programs";
import type { Shape } from "./tables";

const ROWS_PER_USER = 10;

/** What `bench/generator/summary.h` describes. */
export interface Summary {
  readonly rows: number;
  readonly traces: number;
  readonly bytes_by_status: number;
  readonly checksum: number;
}

/** The rows that the generator makes for one shape, size and seed. */
export class GeneratedLogs {
  readonly users: number;
  readonly name: string;

  constructor(
    readonly shape: Shape,
    readonly rows: number,
    readonly seed: number,
  ) {
    this.users = Math.ceil(rows / ROWS_PER_USER);
    this.name = `${shape}-${rows}-seed${seed}`;
  }

  stream<Result>(read: (lines: Readable) => Promise<Result>): Promise<Result> {
    return readProgram(GENERATOR_PROGRAM, this.parameters(), read);
  }

  /** Writes all the rows, or about `sampleRows` of them, evenly spread. */
  async write(file: string, sampleRows = this.rows): Promise<void> {
    const stride = String(Math.ceil(this.rows / sampleRows));
    await using output = await fs.promises.open(file, "w");
    await runProgram(GENERATOR_PROGRAM, this.parameters("--every", stride), { output: output.fd });
  }

  async summarize(): Promise<Summary> {
    return JSON.parse(await outputOf(GENERATOR_PROGRAM, this.parameters("--summary"))) as Summary;
  }

  private parameters(...more: string[]): string[] {
    const { shape, rows, users, seed } = this;
    const options = Object.entries({ shape, rows, users, seed });
    return [...options.map(([name, value]) => `--${name}=${value}`), ...more];
  }
}
