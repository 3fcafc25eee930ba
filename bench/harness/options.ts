import path from "node:path";
import { parseArgs } from "node:util";

import { ENGINE_NAMES, type EngineName } from "./engines/engine";
import { BUILD_FOLDER } from "./programs";

export const USAGE = `Usage: ./run bench [OPTIONS]

  --rows N         rows to generate (10000000)
  --seed N         seed of the data and of the keys (1)
  --repetitions N  timed runs of each look-up, after as many warm-up runs (50)
  --engines LIST   a subset of ${ENGINE_NAMES.join(",")}
  --service        in place of the comparison: crowds, slow readers and cancels
  --work-dir DIR   where to make the temporary folder for the data (build)
  --input FILE     load this output of winnow_generate, and ignore --rows`;

export interface Options {
  readonly help: boolean;
  readonly service: boolean;
  readonly rows: number;
  readonly seed: number;
  readonly repetitions: number;
  readonly engines: readonly EngineName[];
  readonly workFolder: string;
  readonly inputFile: string | undefined;
}

export function parseOptions(commandLine: string[]): Options {
  const { values } = parseArgs({
    args: commandLine,
    options: {
      help: { type: "boolean", default: false },
      service: { type: "boolean", default: false },
      rows: { type: "string", default: "10000000" },
      seed: { type: "string", default: "1" },
      repetitions: { type: "string", default: "50" },
      engines: { type: "string", default: ENGINE_NAMES.join(",") },
      "work-dir": { type: "string", default: BUILD_FOLDER },
      input: { type: "string" },
    },
  });

  return {
    help: values.help,
    service: values.service,
    rows: parseInteger("--rows", values.rows, 1),
    seed: parseInteger("--seed", values.seed, 0),
    repetitions: parseInteger("--repetitions", values.repetitions, 1),
    engines: parseEngines(values.engines),
    workFolder: resolvePath(values["work-dir"]),
    inputFile: values.input === undefined ? undefined : resolvePath(values.input),
  };
}

function parseInteger(option: string, text: string, lowest: number): number {
  const value = Number(text);
  if (!/^\d+$/.test(text) || !Number.isSafeInteger(value) || value < lowest) {
    throw new Error(`${option} needs a whole number from ${lowest} up, not "${text}"`);
  }
  return value;
}

function parseEngines(list: string): EngineName[] {
  const chosen = list.split(",");
  const unknown = chosen.find((name) => !ENGINE_NAMES.some((known) => known === name));
  if (unknown !== undefined) {
    throw new Error(`--engines takes ${ENGINE_NAMES.join(", ")}, not "${unknown}"`);
  }
  return ENGINE_NAMES.filter((name) => chosen.includes(name));
}

/** npm runs scripts in the package's folder, and keeps the caller's in INIT_CWD. */
function resolvePath(given: string): string {
  return path.resolve(process.env.INIT_CWD ?? ".", given);
}
