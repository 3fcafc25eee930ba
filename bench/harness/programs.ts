import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";

/** The checkout's `build` folder, into which this file is compiled. */
export const BUILD_FOLDER = path.resolve(__dirname, "..");
export const RELEASE_FOLDER = path.join(BUILD_FOLDER, "release");
export const WINNOW_PROGRAM = path.join(RELEASE_FOLDER, "winnow");
export const GENERATOR_PROGRAM = path.join(RELEASE_FOLDER, "bench/winnow_generate");

const STANDARD_ERROR = 2;

export interface RunningProgram {
  readonly child: ChildProcess;
  /** Settles when the program ends, and rejects unless its exit status is 0. */
  readonly finished: Promise<void>;
}

export interface Streams {
  /** The output of a program that was started in this same turn, before Node.js read any of it. */
  readonly input?: Readable;
  /** By default standard error, since standard output holds only the report. */
  readonly output?: number | "pipe" | "ignore";
}

/** Starts a program that is sent SIGTERM if the harness exits first. */
export function startProgram(
  program: string,
  parameters: readonly string[],
  { input, output = STANDARD_ERROR }: Streams = {},
): RunningProgram {
  const child = spawn(program, parameters, { stdio: [input ?? "ignore", output, "inherit"] });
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

export function runProgram(
  program: string,
  parameters: readonly string[],
  streams?: Streams,
): Promise<void> {
  return startProgram(program, parameters, streams).finished;
}

/** Runs a program while `read` takes its output. */
export async function readProgram<Result>(
  program: string,
  parameters: readonly string[],
  read: (output: Readable) => Promise<Result>,
): Promise<Result> {
  const { child, finished } = startProgram(program, parameters, { output: "pipe" });
  const [result] = await Promise.all([read(child.stdout as Readable), finished]);
  return result;
}

export function outputOf(program: string, parameters: readonly string[]): Promise<string> {
  return readProgram(program, parameters, text);
}
