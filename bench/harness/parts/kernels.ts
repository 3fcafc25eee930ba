import { atLeast, atMost, ratio } from "../report/findings";
import type { Run } from "./run";
import { runTimingProgram } from "./timing_program";

/**
 * Spark 4.1.2's sketch library, V2, in nanoseconds an item, for 100,000 items in 2^20 bits and a
 * million in 2^23. They are from another run, on two cores of an AMD EPYC.
 */
const SPARK_NS: Record<string, Record<string, number> | undefined> = {
  "V2 2^20": { put: 71, present: 36, absent: 42 },
  "V2 2^23": { put: 87, present: 51, absent: 57 },
};
const GAINS_OVER_SPARK = { put: 6, present: 3, absent: 6 };

const KERNELS_TABLE = {
  title: "Bloom filter kernels",
  note:
    "Nanoseconds an item, hashing included. Spark's figures are constants from another run, " +
    "on an AMD EPYC, so a ratio with them holds only on such a machine.",
};

export async function measureKernels({ findings }: Run): Promise<void> {
  const kernels = (await runTimingProgram("winnow_kernels")).map((line) => {
    const filter = `${line.text("Version")} ${line.text("Bits")}`;
    const operation = line.text("Operation");
    const ns = line.number("AVX2");
    const sparkNs = SPARK_NS[filter]?.[operation] ?? NaN;
    findings.addRow(KERNELS_TABLE, `${filter}, ${operation}`, {
      "A row at a time": line.number("Loop"),
      Portable: line.number("Portable"),
      AVX2: ns,
      Spark: sparkNs,
      "vs a row at a time": ratio(line.number("Loop") / ns),
      "vs Spark": ratio(sparkNs / ns),
    });
    return { filter, operation, ns };
  });
  const nsOf = (filter: string, operation: string) =>
    kernels.find((each) => each.filter === filter && each.operation === operation)?.ns ?? NaN;

  for (const [operation, gain] of Object.entries(GAINS_OVER_SPARK)) {
    const gains = Object.entries(SPARK_NS).map(
      ([filter, spark]) => (spark?.[operation] ?? NaN) / nsOf(filter, operation),
    );
    const what = `kernels: ${operation} vs Spark in another run, the worse size`;
    findings.addTarget(what, atLeast(gain, "×"), Math.min(...gains));
  }
  const costs = kernels
    .filter(({ filter }) => filter.includes("+"))
    .map(({ filter, operation, ns }) => ns / nsOf(filter.replace(/ \+.*/, ""), operation));
  const what = "kernels: other sizes, time over a power of two, the worst";
  findings.addTarget(what, atMost(1.5, "×"), costs.length > 0 ? Math.max(...costs) : NaN);
}
