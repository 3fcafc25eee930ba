import type { Cell, Row } from "./engines/engine";

const TIMESTAMP_WITH_FRACTION = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+$/;

/** Remembers the first answer to each statement on one table, and holds later ones against it. */
export class AnswerBook {
  private readonly answers = new Map<string, { source: string; text: string }>();

  /** Throws if the rows differ, in anything but order, from an earlier answer. */
  check(source: string, sql: string, rows: readonly Row[]): void {
    const text = normaliseRows(rows);
    const first = this.answers.get(sql);
    if (first === undefined) {
      this.answers.set(sql, { source, text });
    } else if (first.text !== text) {
      throw new Error(
        `answers differ for\n${sql}\n\n${first.source}:\n${first.text}\n\n${source}:\n${text}`,
      );
    }
  }
}

function normaliseRows(rows: readonly Row[]): string {
  const lines = rows.map((row) => JSON.stringify(row.map(normaliseCell), sortMembers));
  return lines.length === 0 ? "(no rows)" : lines.sort().join("\n");
}

/**
 * Drivers differ on which integers are strings, on trailing zeros in a timestamp, and on whether a
 * JSON object comes parsed.
 */
function normaliseCell(cell: Cell): unknown {
  if (cell === null || isJsonObject(cell)) {
    return cell;
  }
  const text = cell.toString();
  if (text.startsWith('{"')) {
    return JSON.parse(text);
  }
  return TIMESTAMP_WITH_FRACTION.test(text) ? text.replace(/\.?0+$/, "") : text;
}

/** Each engine keeps the members of an object in an order of its own. */
function sortMembers(_name: string, value: unknown): unknown {
  if (!isJsonObject(value)) {
    return value;
  }
  const members = Object.entries(value as object);
  return Object.fromEntries(members.sort(([left], [right]) => (left < right ? -1 : 1)));
}

function isJsonObject(value: unknown): boolean {
  return typeof value === "object" && value?.constructor === Object;
}
