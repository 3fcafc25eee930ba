import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { AnswerBook } from "./answers";
import { ClickHouse } from "./engines/clickhouse";
import { DuckDb } from "./engines/duckdb";
import type { Engine, EngineName } from "./engines/engine";
import { Winnow } from "./engines/winnow";
import { makeTemporaryFolder, removeFolder } from "./files";
import { KeySource } from "./keys";
import { type Measurements, measure } from "./measure";
import { type Options, parseOptions, USAGE } from "./options";
import { GENERATOR_PROGRAM, startProgram } from "./programs";
import { drawTrials } from "./queries";
import { formatReport } from "./report";
import { measureService } from "./service/service";
import { writeSideTables } from "./side_tables";

async function generateInput(options: Options, folder: string): Promise<string> {
  console.error(`Generating ${options.rows} rows`);
  const file = path.join(folder, "logs.jsonl");
  await using output = await fs.promises.open(file, "w");
  const parameters = ["--rows", String(options.rows), "--seed", String(options.seed)];
  await startProgram(GENERATOR_PROGRAM, parameters, output.fd).finished;
  return file;
}

async function openEngine(name: EngineName, folder: string): Promise<Engine> {
  fs.mkdirSync(folder);
  switch (name) {
    case "winnow":
      return Winnow.open(folder);
    case "clickhouse":
      return new ClickHouse(folder);
    case "duckdb":
    case "duckdb-art":
      return DuckDb.open(name, folder);
  }
}

async function runBenchmark(options: Options): Promise<string> {
  const folder = makeTemporaryFolder(options.workFolder);
  const inputFile = options.inputFile ?? (await generateInput(options, folder));
  if (options.service) {
    return measureService(inputFile, folder);
  }
  using keys = new KeySource(inputFile, options.seed);
  const trials = drawTrials(keys, options.repetitions);
  const sideTables = writeSideTables(keys, folder);

  // Only one engine is open at a time, so that none works in the background of another's timing.
  const answers = new AnswerBook();
  const results: Measurements[] = [];
  for (const name of options.engines) {
    console.error(`Measuring ${name}`);
    const engineFolder = path.join(folder, name);
    const engine = await openEngine(name, engineFolder);
    try {
      results.push(await measure(engine, inputFile, sideTables, trials, answers));
    } finally {
      await engine.close();
    }
    removeFolder(engineFolder);
  }

  const queries = trials.map((trial) => trial.query);
  return formatReport(options, queries, results);
}

async function main(): Promise<void> {
  // Death by a signal would skip the exit listeners that stop the server and remove the data.
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => process.exit(128 + os.constants.signals[signal]));
  }

  const options = parseOptions(process.argv.slice(2));
  console.log(options.help ? USAGE : await runBenchmark(options));
}

main().catch((error: unknown) => {
  console.error(`bench: ${error instanceof Error ? error.message : String(error)}`);
  process.exit(1);
});
