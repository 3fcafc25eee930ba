import fs from "node:fs";
import path from "node:path";

import { runProgram } from "./programs";

export const MEGABYTE = 1e6;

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

/** Keeps the kernel from writing back one step's files while the next step is timed. */
export function flushDirtyPages(folder: string): Promise<void> {
  return runProgram("sync", ["--file-system", folder]);
}

/** Reads the files into the page cache. */
export function cacheFolder(folder: string): Promise<void> {
  return runProgram("find", [folder, "-type", "f", "-exec", "cat", "{}", "+"], {
    output: "ignore",
  });
}

/** Drops the files from the page cache, by `posix_fadvise`. None of them may be mapped. */
export async function evictFolder(folder: string): Promise<void> {
  await flushDirtyPages(folder);
  const evictFile = ["dd", "if={}", "iflag=nocache", "count=0", "status=none"];
  await runProgram("find", [folder, "-type", "f", "-exec", ...evictFile, ";"]);
}
