import fs from "node:fs";

/** What Linux has counted for a process. */
export class ProcessFigures {
  constructor(private readonly processId: number | "self") {}

  memoryBytes(): number {
    return this.read("status", "VmRSS") * 1024;
  }

  peakMemoryBytes(): number {
    return this.read("status", "VmHWM") * 1024;
  }

  forgetPeakMemory(): void {
    fs.writeFileSync(this.path("clear_refs"), "5");
  }

  /** What it has read that the page cache did not have. */
  diskReadBytes(): number {
    return this.read("io", "read_bytes");
  }

  private path(file: string): string {
    return `/proc/${this.processId}/${file}`;
  }

  private read(file: string, field: string): number {
    const text = fs.readFileSync(this.path(file), "utf8");
    const digits = new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(text)?.[1];
    if (digits === undefined) {
      throw new Error(`no ${field} in ${this.path(file)}`);
    }
    return Number(digits);
  }
}
