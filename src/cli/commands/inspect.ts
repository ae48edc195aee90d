import type { Command } from "commander";
import { addSpecFlags, type SpecFlags, specOptionsOf } from "../flags.js";

export function inspectCommand(program: Command): void {
  const command = program
    .command("inspect")
    .description("show what would be generated, and why the rest would not")
    .argument("<spec>", "a file, a URL, or - for standard input")
    .option("--dir <dir>", "a project of this API, whose recordings and live tests count as evidence")
    .option("--full", "print the whole report in a terminal too, however long it is")
    .option("--json", "print the report as JSON");
  addSpecFlags(command).action(run);
}

async function run(spec: string, flags: SpecFlags & { dir?: string; json?: boolean; full?: boolean }): Promise<void> {
  const { inspect } = await import("../../commands/inspect.js");
  const { readinessReport } = await import("../../report/readiness.js");
  const { print, printJson } = await import("../terminal.js");
  const inspection = await inspect(spec, { ...specOptionsOf(flags), dir: flags.dir });
  if (flags.json) return printJson(inspection);
  const { summaryReport } = await import("../../report/inspection-summary.js");
  const report = readinessReport(inspection);
  const { isTTY, rows } = process.stdout;
  const wouldScroll = isTTY && report.split("\n").length > (rows || 24);
  // With no resources, the reasons are all that there is to see.
  await print(wouldScroll && !flags.full && inspection.resources.length > 0 ? summaryReport(inspection) : report);
}
