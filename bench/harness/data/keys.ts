import { createHash } from "node:crypto";
import fs from "node:fs";

import { type KeyColumn, sqlLiteral } from "./tables";

export type Key = string | number;

type LogRow = Record<KeyColumn, Key> & {
  ts: string;
  message: string;
  attributes?: { session: string };
};

/** Beside the columns: an order number inside a message, and a session inside the attributes. */
type KeyName = KeyColumn | "order" | "session";

/** Holds the rest of one generated line and the whole of the next. */
const WINDOW_BYTES = 16 * 1024;
const MAX_ATTEMPTS = 1000;

/** The hours before it have only a few late rows. */
const FIRST_DAY = "2026-01-01";

/** The hot keys are the most frequent so many in a sample of so many rows. */
const HOT_KEYS = 100;
const HOT_SAMPLE_ROWS = 20_000;

/**
 * Draws keys from a generated file. The same seed and file give the same keys, and no key comes
 * twice, so an engine gains nothing by remembering an answer.
 */
export class KeySource implements Disposable {
  private readonly descriptor: number;
  private readonly fileBytes: number;
  private readonly window = Buffer.alloc(WINDOW_BYTES);
  private readonly used = new Set<Key>();
  private hotSample: LogRow[] | undefined;
  private readonly hotKeys = new Map<KeyName, Key[]>();
  private drawCount = 0;

  constructor(
    file: string,
    private readonly seed: string,
  ) {
    this.descriptor = fs.openSync(file, "r");
    this.fileBytes = fs.fstatSync(this.descriptor).size;
  }

  /** As a literal: a key of some row, other than a hot one. */
  present(name: KeyName): string {
    const hotKeys = this.findHotKeys(name);
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const key = readKey(this.randomRow(), name);
      if (key !== undefined && !this.used.has(key) && !hotKeys.includes(key)) {
        this.used.add(key);
        return sqlLiteral(key);
      }
    }
    throw new Error(`too few values of ${name}: use more rows or fewer repetitions`);
  }

  /** As a literal: the most frequent key for `rank` 0, the next for 1, and so on. */
  hot(column: KeyColumn, rank: number): string {
    const key = this.findHotKeys(column)[rank];
    if (key === undefined) {
      throw new Error(`too few values of ${column}: use more rows`);
    }
    return sqlLiteral(key);
  }

  /** As a literal: 128 random bits, which no generated trace shares in practice. */
  absentTrace(): string {
    return sqlLiteral(this.randomBytes().toString("hex", 0, 16));
  }

  /** Distinct values that `column` holds, hot ones too: `count`, unless it has too few. */
  sample(column: KeyColumn, count: number): Key[] {
    const values = new Set<Key>();
    for (let attempt = 0; values.size < count && attempt < 4 * count; attempt++) {
      values.add(this.randomRow()[column]);
    }
    return [...values];
  }

  /** The start of an hour that has rows: a new one, unless there are too few. */
  hour(): string {
    let hour = "";
    for (let attempt = 0; attempt < MAX_ATTEMPTS && (!hour || this.used.has(hour)); attempt++) {
      const { ts } = this.randomRow();
      hour = ts < FIRST_DAY ? hour : ts.replace(/:.*/, ":00:00");
    }
    this.used.add(hour);
    return hour;
  }

  below(bound: number): number {
    return this.randomBytes().readUIntBE(0, 6) % bound;
  }

  [Symbol.dispose](): void {
    fs.closeSync(this.descriptor);
  }

  private findHotKeys(name: KeyName): Key[] {
    this.hotSample ??= Array.from({ length: HOT_SAMPLE_ROWS }, () => this.randomRow());
    const keys =
      this.hotKeys.get(name) ??
      mostFrequent(this.hotSample.flatMap((row) => readKey(row, name) ?? []));
    this.hotKeys.set(name, keys);
    return keys;
  }

  /** The first whole line after a random offset. */
  private randomRow(): LogRow {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const offset = this.below(this.fileBytes);
      const length = fs.readSync(this.descriptor, this.window, 0, WINDOW_BYTES, offset);
      const text = this.window.subarray(0, length);
      const start = text.indexOf("\n") + 1;
      const end = text.indexOf("\n", start);
      if (end > 0) {
        return JSON.parse(text.toString("utf8", start, end)) as LogRow;
      }
    }
    throw new Error("too few rows to draw keys from");
  }

  private randomBytes(): Buffer {
    return createHash("sha256").update(`${this.seed}:${this.drawCount++}`).digest();
  }
}

function readKey(row: LogRow, name: KeyName): Key | undefined {
  switch (name) {
    case "order":
      return /\border (\d+)/.exec(row.message)?.[1];
    case "session":
      return row.attributes?.session;
    default:
      return row[name];
  }
}

function mostFrequent(keys: readonly Key[]): Key[] {
  const counts = new Map<Key, number>();
  for (const key of keys) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const ranked = [...counts].sort(([, left], [, right]) => right - left);
  return ranked.slice(0, HOT_KEYS).map(([key]) => key);
}
