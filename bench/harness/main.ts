import fs from "node:fs";
import os from "node:os";

import { Workspace } from "./data/workspace";
import { makeTemporaryFolder } from "./files";
import { type Options, parseOptions, type PartName, USAGE } from "./options";
import { measureCold } from "./parts/cold";
import { measureDeletes } from "./parts/deletes";
import { measureIdleFilters } from "./parts/idle_filters";
import { measureKernels } from "./parts/kernels";
import { measureLoad } from "./parts/load";
import { measureMasks } from "./parts/masks";
import { measureMemory } from "./parts/memory";
import { measurePartitions } from "./parts/partitions";
import { measureJoins, measureLookups, measureScans } from "./parts/queries";
import type { Run } from "./parts/run";
import { measureScale } from "./parts/scale";
import { measureService } from "./parts/service/service";
import { measureClients, measureWriting } from "./parts/traffic";
import { drawChart } from "./report/chart";
import { Findings } from "./report/findings";
import { formatReport } from "./report/markdown";
import { timed } from "./timing";

const PARTS: Record<PartName, (run: Run) => Promise<void>> = {
  lookups: measureLookups,
  joins: measureJoins,
  scans: measureScans,
  load: measureLoad,
  cold: measureCold,
  writing: measureWriting,
  clients: measureClients,
  filters: measureIdleFilters,
  deletes: measureDeletes,
  partitions: measurePartitions,
  scale: measureScale,
  memory: measureMemory,
  kernels: measureKernels,
  masks: measureMasks,
  service: measureService,
};

async function runBenchmark(options: Options): Promise<void> {
  const scratch = makeTemporaryFolder(options.workFolder);
  const runs = Array.from({ length: options.runs }, () => new Findings());
  try {
    for (const [index, findings] of runs.entries()) {
      const workspace = new Workspace(options.keptFolder ?? scratch, scratch, options.reusesLoads);
      for (const part of options.parts) {
        console.error(`Measuring ${part}, in run ${index + 1} of ${options.runs}`);
        const { ms } = await timed(() => PARTS[part]({ options, workspace, findings }));
        console.error(`  took ${(ms / 1000).toFixed(0)} s`);
      }
    }
  } catch (error) {
    // On standard error, so that it is not taken for a whole run's report.
    console.error(`\nBefore the failure:\n\n${formatReport(options, Findings.medianOf(runs))}\n`);
    throw error;
  }

  const findings = Findings.medianOf(runs);
  console.log(formatReport(options, findings));
  if (options.chartFile !== undefined) {
    fs.writeFileSync(options.chartFile, drawChart(findings));
  }
}

/** If closing an engine fails after another failure, the error holds both. */
function describeFailure(error: unknown): string {
  if (error instanceof Error && "suppressed" in error && "error" in error) {
    return `${describeFailure(error.suppressed)}\nand then: ${describeFailure(error.error)}`;
  }
  return error instanceof Error ? error.message : String(error);
}

async function main(): Promise<void> {
  // Death by a signal would skip the exit listeners that stop the server and remove the data.
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => process.exit(128 + os.constants.signals[signal]));
  }

  const options = parseOptions(process.argv.slice(2));
  if (options.help) {
    console.log(USAGE);
  } else {
    await runBenchmark(options);
  }
}

main().catch((error: unknown) => {
  console.error(`bench: ${describeFailure(error)}`);
  process.exit(1);
});
