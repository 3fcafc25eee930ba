import path from "node:path";

import { outputOf, RELEASE_FOLDER, runProgram } from "../programs";

/** A row of the Markdown table that a program has printed. */
class PrintedRow {
  constructor(
    private readonly header: readonly string[],
    private readonly cells: readonly string[],
  ) {}

  text(column: string): string {
    const cell = this.cells[this.header.indexOf(column)];
    if (cell === undefined) {
      throw new Error(`no column ${column} among ${this.header.join(", ")}`);
    }
    return cell;
  }

  number(column: string): number {
    return parseFloat(this.text(column));
  }
}

/** Builds it first, since no other part needs it. It fails if its contenders' answers differ. */
export async function runTimingProgram(name: string): Promise<PrintedRow[]> {
  await runProgram("cmake", ["--build", RELEASE_FOLDER, "--target", name]);
  const output = await outputOf(path.join(RELEASE_FOLDER, "bench", name), []);
  const [header = [], , ...rows] = output
    .split("\n")
    .filter((line) => line.startsWith("|"))
    .map((line) => line.split("|").map((cell) => cell.trim()));
  return rows.map((cells) => new PrintedRow(header, cells));
}
