import type { Command } from "commander";
import type { AdoptOptions } from "../../commands/adopt.js";
import { addDirFlag, addRefsFlag } from "../flags.js";

export function adoptCommand(program: Command): void {
  const command = program
    .command("adopt")
    .description("fit the project to the schema of a provider that it takes over")
    .requiredOption("--schema <file>", 'what "terraform providers schema -json" prints for the old provider')
    .option("--provider <address>", "which one, if the file holds several")
    .option("--version <version>", "the old provider's last version");
  addDirFlag(command)
    .option("-y, --yes", "take the recommended answers, and record them")
    .option("--json", "print the report as JSON");
  addRefsFlag(command).action(run);
}

async function run(flags: AdoptOptions & { json?: boolean }): Promise<void> {
  const { adopt } = await import("../../commands/adopt.js");
  const { adoptionText } = await import("../../report/adoption.js");
  const { runWithProgress } = await import("../progress.js");
  const { print, printJson } = await import("../terminal.js");
  const adoption = await runWithProgress(
    { ...flags, build: false },
    (options) => adopt({ ...flags, ...options }),
    () => "tfsmith adopt, with the same flags",
  );
  await (flags.json ? printJson(adoption) : print(adoptionText(adoption)));
}
