import type { Cell, EngineName, Row } from "./engines/engine";

const TIMESTAMP_WITH_FRACTION = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+$/;

/** Remembers the first answer to each statement, and holds every later one against it. */
export class AnswerBook {
  private readonly answers = new Map<string, { engine: EngineName; text: string }>();

  /** Throws if the rows differ, in anything but order, from an earlier answer. */
  check(engine: EngineName, sql: string, rows: readonly Row[]): void {
    const text = normaliseRows(rows);
    const first = this.answers.get(sql);
    if (first === undefined) {
      this.answers.set(sql, { engine, text });
    } else if (first.text !== text) {
      throw new Error(
        `answers differ for\n${sql}\n\n${first.engine}:\n${first.text}\n\n${engine}:\n${text}`,
      );
    }
  }
}

function normaliseRows(rows: readonly Row[]): string {
  const lines = rows.map((row) => JSON.stringify(row.map(normaliseCell)));
  return lines.length === 0 ? "(no rows)" : lines.sort().join("\n");
}

/** Drivers differ on which integers are strings, and on trailing zeros in a timestamp. */
function normaliseCell(cell: Cell): string | null {
  if (cell === null) {
    return null;
  }
  const text = cell.toString();
  return TIMESTAMP_WITH_FRACTION.test(text) ? text.replace(/\.?0+$/, "") : text;
}
