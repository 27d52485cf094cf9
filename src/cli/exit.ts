import { CommanderError } from "commander";
import { InputError } from "../core/input.ts";
import { Refusal, UNREACHABLE } from "../remote/service.ts";
import { printable } from "./print.ts";

export const EXIT = { failed: 1, badInput: 2, unauthorised: 3, notFound: 4, unreachable: 5 } as const;

/** An expected failure that is not a mistake in the input: printed as one line, with its own exit code. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number = EXIT.failed) {
    super(message);
    this.exitCode = exitCode;
  }
}

function exitCodeOf({ status }: Refusal): number {
  if (status === UNREACHABLE) return EXIT.unreachable;
  if (status === 401 || status === 403) return EXIT.unauthorised;
  if (status === 404) return EXIT.notFound;
  return status >= 400 && status < 500 && status !== 429 ? EXIT.badInput : EXIT.failed;
}

/** Prints why a command stopped and returns its exit code. Only a fault of ours gets a stack. */
export function report(error: unknown): number {
  const say = (message: string, exitCode: number): number => {
    console.error(`error: ${message}`);
    return exitCode;
  };
  // Commander has already printed its message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  if (error instanceof Refusal) return say(printable(error.message), exitCodeOf(error));
  if (error instanceof Failure) return say(error.message, error.exitCode);
  const isFileError = error instanceof Error && "syscall" in error && "path" in error;
  if (error instanceof InputError || isFileError) return say(error.message, EXIT.badInput);
  console.error(error);
  return EXIT.failed;
}
