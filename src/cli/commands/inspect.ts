import type { Command } from "commander";
import { addSpecFlags, type SpecFlags, specOptionsOf } from "../flags.js";

export function inspectCommand(program: Command): void {
  const command = program
    .command("inspect")
    .description("show what would be generated, and why the rest would not")
    .argument("<spec>", "a file, a URL, or - for standard input")
    .option("--json", "print the report as JSON");
  addSpecFlags(command).action(run);
}

async function run(spec: string, flags: SpecFlags & { json?: boolean }): Promise<void> {
  const { inspect } = await import("../../commands/inspect.js");
  const { readinessReport } = await import("../../report/readiness.js");
  const { print, printJson } = await import("../terminal.js");
  const inspection = await inspect(spec, specOptionsOf(flags));
  await (flags.json ? printJson(inspection) : print(readinessReport(inspection)));
}
