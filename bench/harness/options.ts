import path from "node:path";
import { parseArgs } from "node:util";

import { type Shape, SHAPES } from "./data/tables";
import { ENGINE_NAMES, type EngineName } from "./engines/engine";
import { BUILD_FOLDER } from "./programs";

/** In the order in which they run. */
const PART_SUMMARIES = {
  lookups: "look-ups, beside the peers, on both shapes of data",
  joins: "joins, likewise",
  scans: "scans, likewise",
  load: "the time, memory and size of the load, likewise",
  cold: "look-ups after a restart with an empty page cache, beside the peers",
  writing: "look-ups in a table that is being written to, beside the peers",
  clients: "look-ups from 16 clients at once, beside the peers",
  filters: "the cost of a runtime filter that rejects nothing",
  deletes: "DELETE, and scans with rows deleted",
  partitions: "look-ups, commits and a restart with many small partitions",
  scale: "look-ups and the load at ten times the rows",
  memory: "a distinct count, a sort and a join that are larger than memory",
  kernels: "bloom_filter_agg and might_contain",
  masks: "the way from a deletion vector to a batch's mask",
  service: "crowds, slow readers and cancels; runs only if it is named",
};
export type PartName = keyof typeof PART_SUMMARIES;
const PART_NAMES = Object.keys(PART_SUMMARIES) as PartName[];

export interface Size {
  readonly rows: number;
  readonly partitions: number;
  readonly largeRows: number;
  readonly memoryLimit: string;
  readonly repetitions: number;
  readonly seconds: number;
}

const FULL: Size = {
  rows: 10_000_000,
  partitions: 10_000,
  largeRows: 100_000_000,
  memoryLimit: "2GB",
  repetitions: 50,
  seconds: 10,
};

const QUICK: Size = {
  rows: 200_000,
  partitions: 200,
  largeRows: 1_000_000,
  memoryLimit: "64MB",
  repetitions: 5,
  seconds: 1,
};

const defaults = (name: keyof Size) => `(${FULL[name]}; quick ${QUICK[name]})`;

export const USAGE = `Usage: ./run bench [OPTIONS]

Prints Markdown: the figures, and then the targets, which are judged only at full size.

  --quick              every part scaled down, in a minute or two
  --only LIST          these parts; see below
  --engines LIST       a subset of ${ENGINE_NAMES.join(",")}
  --shapes LIST        a subset of ${SHAPES.join(",")}, for the first four parts
  --runs N             repeat, and report the median of each figure and ratio (1)
  --seed N             seed of the data and of the keys (1)
  --keep DIR           keep the data there, and reuse what is there. A load that is reused
                       has no figures; "load" in --only has the chosen parts load afresh
  --work-dir DIR       where to make the temporary folder (build)
  --chart FILE         also draw the ratios against the peers, as SVG

Sizes:
  --rows N             of access logs; application logs get half ${defaults("rows")}
  --partitions N       for the part of that name ${defaults("partitions")}
  --large-rows N       for scale and memory ${defaults("largeRows")}
  --memory-limit SIZE  max_server_memory for memory ${defaults("memoryLimit")}
  --repetitions N      timed runs of a look-up, after as many to warm up ${defaults("repetitions")}
  --seconds N          for each engine in writing and clients ${defaults("seconds")}

Parts:
${PART_NAMES.map((name) => `  ${name.padEnd(12)}${PART_SUMMARIES[name]}`).join("\n")}`;

export interface Options {
  readonly help: boolean;
  readonly parts: readonly PartName[];
  readonly engines: readonly EngineName[];
  readonly shapes: readonly Shape[];
  readonly size: Size;
  readonly runs: number;
  readonly seed: number;
  readonly keptFolder: string | undefined;
  readonly reusesLoads: boolean;
  readonly workFolder: string;
  readonly chartFile: string | undefined;
}

export function parseOptions(commandLine: string[]): Options {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args: commandLine,
    options: {
      help: { type: "boolean", default: false },
      quick: { type: "boolean", default: false },
      only: text,
      engines: text,
      shapes: text,
      runs: text,
      seed: text,
      keep: text,
      "work-dir": text,
      chart: text,
      rows: text,
      partitions: text,
      "large-rows": text,
      "memory-limit": text,
      repetitions: text,
      seconds: text,
    },
  });

  const size = values.quick ? QUICK : FULL;
  const namedParts = parseList("--only", values.only, PART_NAMES);
  return {
    help: values.help,
    parts: namedParts ?? PART_NAMES.filter((name) => name !== "service"),
    engines: parseList("--engines", values.engines, ENGINE_NAMES) ?? ENGINE_NAMES,
    shapes: parseList("--shapes", values.shapes, SHAPES) ?? SHAPES,
    size: {
      rows: parseInteger("--rows", values.rows, 1) ?? size.rows,
      partitions: parseInteger("--partitions", values.partitions, 1) ?? size.partitions,
      largeRows: parseInteger("--large-rows", values["large-rows"], 1) ?? size.largeRows,
      memoryLimit: values["memory-limit"] ?? size.memoryLimit,
      repetitions: parseInteger("--repetitions", values.repetitions, 1) ?? size.repetitions,
      seconds: parseInteger("--seconds", values.seconds, 1) ?? size.seconds,
    },
    runs: parseInteger("--runs", values.runs, 1) ?? 1,
    seed: parseInteger("--seed", values.seed, 0) ?? 1,
    keptFolder: resolvePath(values.keep),
    reusesLoads: values.keep !== undefined && !namedParts?.includes("load"),
    workFolder: resolvePath(values["work-dir"]) ?? BUILD_FOLDER,
    chartFile: resolvePath(values.chart),
  };
}

/** Whether the data is as the targets assume. How long it is measured does not matter. */
export function isFullSize(size: Size): boolean {
  const assumed = ["rows", "partitions", "largeRows", "memoryLimit"] as const;
  return assumed.every((name) => size[name] === FULL[name]);
}

function parseInteger(option: string, text: string | undefined, lowest: number) {
  if (text === undefined) {
    return undefined;
  }
  const value = Number(text);
  if (!/^\d+$/.test(text) || !Number.isSafeInteger(value) || value < lowest) {
    throw new Error(`${option} needs a whole number from ${lowest} up, not "${text}"`);
  }
  return value;
}

/** The chosen names, in the order of `known`. */
function parseList<Name extends string>(
  option: string,
  list: string | undefined,
  known: readonly Name[],
): Name[] | undefined {
  const chosen = list?.split(",");
  const unknown = chosen?.find((name) => !known.some((each) => each === name));
  if (unknown !== undefined) {
    throw new Error(`${option} takes ${known.join(", ")}, not "${unknown}"`);
  }
  return chosen && known.filter((name) => chosen.includes(name));
}

/** npm runs scripts in the package's folder, and keeps the caller's in INIT_CWD. */
function resolvePath(given: string | undefined): string | undefined {
  return given && path.resolve(process.env.INIT_CWD ?? ".", given);
}
