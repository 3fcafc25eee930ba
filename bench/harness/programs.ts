import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

/** The checkout's `build` folder, into which this file is compiled. */
export const BUILD_FOLDER = path.resolve(__dirname, "..");
export const WINNOW_PROGRAM = path.join(BUILD_FOLDER, "release/winnow");
export const GENERATOR_PROGRAM = path.join(BUILD_FOLDER, "release/bench/winnow_generate");

const STANDARD_ERROR = 2;

export interface RunningProgram {
  readonly child: ChildProcess;
  /** Settles when the program ends, and rejects unless its exit status is 0. */
  readonly finished: Promise<void>;
}

/**
 * Starts a program that is sent SIGTERM if the harness exits first. Its output goes to the given
 * file descriptor: by default standard error, since standard output holds only the report.
 */
export function startProgram(
  program: string,
  parameters: string[],
  output = STANDARD_ERROR,
): RunningProgram {
  const child = spawn(program, parameters, { stdio: ["ignore", output, "inherit"] });
  const terminate = () => child.kill("SIGTERM");
  process.prependListener("exit", terminate);

  const finished = once(child, "exit")
    .then(([status, signal]) => {
      if (status !== 0) {
        throw new Error(
          `${program} ${parameters.join(" ")} ended with ${String(status ?? signal)}`,
        );
      }
    })
    .finally(() => process.off("exit", terminate));
  return { child, finished };
}
