import fs from "node:fs";
import path from "node:path";

/** Makes a new folder inside `parent`, removed with its contents when the process exits. */
export function makeTemporaryFolder(parent: string): string {
  fs.mkdirSync(parent, { recursive: true });
  const folder = fs.mkdtempSync(path.join(parent, "bench-"));
  process.on("exit", () => {
    removeFolder(folder);
  });
  return folder;
}

/** Retries, since an interrupted engine may still be writing there. */
export function removeFolder(folder: string): void {
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** The total length of the regular files in `folder` and below. */
export function folderBytes(folder: string): number {
  return fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => fs.lstatSync(path.join(folder, name)))
    .filter((entry) => entry.isFile())
    .reduce((total, entry) => total + entry.size, 0);
}
