import { Command, CommanderError } from "commander";
import { VERSION } from "../package.js";
import { ExitCode, TfsmithError } from "../shared/errors.js";
import { adoptCommand } from "./commands/adopt.js";
import { diffCommand } from "./commands/diff.js";
import { explainCommand } from "./commands/explain.js";
import { generateCommand } from "./commands/generate.js";
import { ejectCommand, hookCommand } from "./commands/hook.js";
import { initCommand } from "./commands/init.js";
import { inspectCommand } from "./commands/inspect.js";
import { mockCommand } from "./commands/mock.js";
import { probeCommand } from "./commands/probe.js";
import { releaseCommand } from "./commands/release.js";
import { verifyCommand } from "./commands/verify.js";

/** Each imports what it needs only when it runs, which keeps `--help` quick. */
const COMMANDS = [
  initCommand,
  adoptCommand,
  generateCommand,
  inspectCommand,
  explainCommand,
  diffCommand,
  releaseCommand,
  verifyCommand,
  mockCommand,
  probeCommand,
  hookCommand,
  ejectCommand,
];

/** Runs the command line, and gives the exit code. */
export async function main(args: readonly string[]): Promise<number> {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", ignoreClosedPipe);
  const program = new Command("tfsmith")
    .description("Turns an OpenAPI description into a Terraform and OpenTofu provider.")
    .version(VERSION)
    // So that "release --version" is not taken for this one.
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError("(--help shows the usage)");
  for (const define of COMMANDS) define(program);
  try {
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : ExitCode.badInput;
    const { INTERRUPTED, isPromptExit, printError, printNote } = await import("./terminal.js");
    if (isPromptExit(error)) {
      printNote("Stopped.");
      return INTERRUPTED;
    }
    const exitCode = error instanceof TfsmithError ? error.exitCode : ExitCode.failed;
    (exitCode === INTERRUPTED ? printNote : printError)(messageOf(error));
    return exitCode;
  }
}

function messageOf(error: unknown): string {
  // A refusal by the operating system names its own cause and place.
  if (error instanceof TfsmithError || (error instanceof Error && "syscall" in error)) return error.message;
  return `This is a fault in tfsmith ${VERSION}.\n${error instanceof Error ? error.stack : error}`;
}

/** A reader such as `head` may leave early. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}
