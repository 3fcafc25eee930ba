import { Dataset } from "../data/dataset";
import { GeneratedLogs } from "../data/generator";
import type { Shape } from "../data/tables";
import type { Copy, Workspace } from "../data/workspace";
import type { EngineName } from "../engines/engine";
import type { Options } from "../options";
import type { Findings } from "../report/findings";

/** What each part is given: it takes its data from `workspace`, and adds to `findings`. */
export interface Run {
  readonly options: Options;
  readonly workspace: Workspace;
  readonly findings: Findings;
}

/** A row of application logs is twice as long, so the two shapes have about as many bytes. */
export function datasetOf({ options, workspace }: Run, shape: Shape): Promise<Dataset> {
  const { rows } = options.size;
  const shapeRows = shape === "access" ? rows : Math.ceil(rows / 2);
  return Dataset.obtain(workspace, new GeneratedLogs(shape, shapeRows, options.seed));
}

/** An engine's access logs, for a part that changes them. */
export async function copyOfAccessLogs(run: Run, engine: EngineName): Promise<Copy> {
  const dataset = await datasetOf(run, "access");
  return run.workspace.copy((await dataset.loadedIn(engine)).folder);
}
