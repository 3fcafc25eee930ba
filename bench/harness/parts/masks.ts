import { atLeast, ratio } from "../report/findings";
import type { Run } from "./run";
import { runTimingProgram } from "./timing_program";

const GAINS_OVER_CONTAINS = { "1%": 200, "10%": 20, "50%": 20, "90%": 20 };

const MASKS_TABLE = {
  title: "Deletion masks",
  note: "Milliseconds to turn a deletion vector over 1,048,576 rows into a mask for each batch.",
};

export async function measureMasks({ findings }: Run): Promise<void> {
  const lines = await runTimingProgram("winnow_masks");
  for (const line of lines) {
    const row = `${line.text("Deleted")} deleted, batches of ${line.text("Batch")}`;
    findings.addRow(MASKS_TABLE, row, {
      "`contains`": line.number("`contains`"),
      "CRoaring's iterator": line.number("Iterator"),
      Winnow: line.number("Winnow"),
      "vs `contains`": ratio(line.number("Ratio")),
    });
  }
  for (const [share, gain] of Object.entries(GAINS_OVER_CONTAINS)) {
    const gains = lines
      .filter((line) => line.text("Deleted") === share)
      .map((line) => line.number("Ratio"));
    const what = `masks with ${share} deleted vs \`contains\`, the worse batch`;
    findings.addTarget(what, atLeast(gain, "×"), gains.length > 0 ? Math.min(...gains) : NaN);
  }
}
