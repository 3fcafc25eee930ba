import fs from "node:fs";
import path from "node:path";

import { cacheFolder, flushDirtyPages, removeFolder } from "../files";
import { runProgram } from "../programs";

export interface Loaded<Cost> {
  readonly folder: string;
  /** What the load took, if it was in this run. */
  readonly cost: Cost | undefined;
}

export interface Copy extends Disposable {
  readonly folder: string;
}

/**
 * The folders of one run: generated files, and loaded databases, which the parts share and never
 * change. A file beside each folder says that it is whole, so an interrupted load is not reused.
 */
export class Workspace {
  private readonly costs = new Map<string, unknown>();

  constructor(
    private readonly root: string,
    readonly scratchFolder: string,
    private readonly reusesLoads: boolean,
  ) {}

  /** The folder that `generate` has filled, now or in an earlier run. */
  async generated(name: string, generate: (folder: string) => Promise<void>): Promise<string> {
    const folder = path.join(this.root, name);
    if (!fs.existsSync(markOf(folder))) {
      console.error(`  generating ${name}`);
      await fill(folder, generate);
    }
    return folder;
  }

  /**
   * The folder that `load` has filled in this run, or in an earlier one if loads are reused. It is
   * in the page cache, whatever ran before.
   */
  async loaded<Cost>(name: string, load: (folder: string) => Promise<Cost>): Promise<Loaded<Cost>> {
    const folder = path.join(this.root, name);
    if (!this.costs.has(name) && !(this.reusesLoads && fs.existsSync(markOf(folder)))) {
      console.error(`  loading ${name}`);
      this.costs.set(name, await fill(folder, load));
    }
    await cacheFolder(folder);
    return { folder, cost: this.costs.get(name) as Cost | undefined };
  }

  /** For a part that changes a database. */
  async copy(original: string): Promise<Copy> {
    const folder = fs.mkdtempSync(path.join(this.scratchFolder, "copy-"));
    await runProgram("cp", ["--archive", "--no-target-directory", original, folder]);
    await flushDirtyPages(folder);
    return {
      folder,
      [Symbol.dispose]: () => {
        removeFolder(folder);
      },
    };
  }
}

function markOf(folder: string): string {
  return `${folder}.whole`;
}

async function fill<Result>(
  folder: string,
  make: (folder: string) => Promise<Result>,
): Promise<Result> {
  fs.rmSync(markOf(folder), { force: true });
  removeFolder(folder);
  fs.mkdirSync(folder, { recursive: true });

  const result = await make(folder);
  await flushDirtyPages(folder);
  fs.writeFileSync(markOf(folder), "");
  return result;
}
