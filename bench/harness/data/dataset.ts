import path from "node:path";

import type { Engine, EngineName } from "../engines/engine";
import { openEngine } from "../engines/open";
import { outputOf } from "../programs";
import { timed } from "../timing";
import type { GeneratedLogs } from "./generator";
import { KeySource } from "./keys";
import { sideTablesIn, writeSideTables } from "./side_tables";
import { LOG_COLUMNS } from "./tables";
import type { Loaded, Workspace } from "./workspace";

const LOGS_FILE = "logs.jsonl";

export interface LoadCost {
  /** To read the file and split it into lines, on one thread, just before the load. */
  readonly floorSeconds: number;
  readonly seconds: number;
  readonly diskBytes: number;
  /** Only of an engine that has a process of its own. */
  readonly peakMemoryBytes: number | undefined;
}

/** The files of `logs` and of the tables that it is joined with, and each engine's load of them. */
export class Dataset {
  private readonly logsFile: string;

  private constructor(
    private readonly workspace: Workspace,
    readonly logs: GeneratedLogs,
    private readonly folder: string,
  ) {
    this.logsFile = path.join(folder, LOGS_FILE);
  }

  static async obtain(workspace: Workspace, logs: GeneratedLogs): Promise<Dataset> {
    const folder = await workspace.generated(`${logs.name}/input`, async (folder) => {
      const file = path.join(folder, LOGS_FILE);
      await logs.write(file);
      using keys = new KeySource(file, `${logs.seed}:side tables`);
      writeSideTables(folder, keys, logs.users);
    });
    return new Dataset(workspace, logs, folder);
  }

  /** Each purpose has keys of its own, whichever other parts run. */
  keys(purpose: string): KeySource {
    return new KeySource(this.logsFile, `${this.logs.seed}:${purpose}`);
  }

  loadedIn(name: EngineName): Promise<Loaded<LoadCost>> {
    return this.workspace.loaded(`${this.logs.name}/${name}`, async (folder) => {
      await using engine = await openEngine(name, folder);
      const cost = await this.loadLogs(engine);
      for (const table of sideTablesIn(this.folder)) {
        await engine.loadSideTable(table);
      }
      await engine.finishLoading?.(this.logs.shape);
      return cost;
    });
  }

  /** Only one engine may be open at a time, so that none works during another's timing. */
  async open(name: EngineName): Promise<Engine> {
    return openEngine(name, (await this.loadedIn(name)).folder);
  }

  private async loadLogs(engine: Engine): Promise<LoadCost> {
    const countLines = () => outputOf("wc", ["--lines", this.logsFile]);
    await countLines(); // So that every engine finds the file in the page cache.
    const floor = await timed(countLines);

    const columns = LOG_COLUMNS[this.logs.shape];
    const load = await timed(() => engine.loadLogs({ name: "logs", columns, file: this.logsFile }));
    return {
      floorSeconds: floor.ms / 1000,
      seconds: load.ms / 1000,
      peakMemoryBytes: engine.name === "winnow" ? engine.process.peakMemoryBytes() : undefined,
      diskBytes: await engine.diskBytes(),
    };
  }
}
