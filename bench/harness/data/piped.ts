import path from "node:path";

import { Winnow } from "../engines/winnow";
import { timed } from "../timing";
import type { GeneratedLogs } from "./generator";
import { KeySource } from "./keys";
import type { Loaded, Workspace } from "./workspace";

const SAMPLE_ROWS = 50_000;
const SAMPLE_FILE = "sample.jsonl";

export interface PipedLoadCost {
  readonly seconds: number;
  readonly diskBytes: number;
  readonly peakMemoryBytes: number;
}

/** Winnow's load of rows that come straight from the generator, and are never in a file. */
export function loadPiped(
  workspace: Workspace,
  logs: GeneratedLogs,
): Promise<Loaded<PipedLoadCost>> {
  return workspace.loaded(`${logs.name}/winnow-piped`, async (folder) => {
    await using winnow = await Winnow.open(folder);
    const { ms } = await timed(() => winnow.loadGenerated(logs));
    return {
      seconds: ms / 1000,
      peakMemoryBytes: winnow.process.peakMemoryBytes(),
      diskBytes: await winnow.diskBytes(),
    };
  });
}

/** Keys from all over such rows. */
export async function sampleKeys(workspace: Workspace, logs: GeneratedLogs): Promise<KeySource> {
  const folder = await workspace.generated(`${logs.name}/sample`, (folder) =>
    logs.write(path.join(folder, SAMPLE_FILE), SAMPLE_ROWS),
  );
  return new KeySource(path.join(folder, SAMPLE_FILE), `${logs.seed}:sample`);
}
