import { type Command, Option } from "commander";
import { addDirFlag, addSpecFlags, type SpecFlags, specOptionsOf } from "../flags.js";

export function explainCommand(program: Command): void {
  const command = program
    .command("explain")
    .description("show what was decided and why, and how to change it")
    .argument("[subject...]", "RESOURCE, RESOURCE.ATTRIBUTE, data.NAME or METHOD /path (default: list the guesses)");
  addDirFlag(command)
    .addOption(new Option("--spec <spec>", 'explain the project that "init --yes" would make of it').conflicts("dir"))
    .option("--json", "print it as JSON");
  addSpecFlags(command).action(run);
}

async function run(words: string[], flags: SpecFlags & { dir?: string; spec?: string; json?: boolean }): Promise<void> {
  const { explain } = await import("../../commands/explain.js");
  const { explanationText } = await import("../../report/explanation.js");
  const { print, printJson } = await import("../terminal.js");
  const { dir, spec, json } = flags;
  const explanation = await explain({ ...specOptionsOf(flags), dir, spec, subject: words.join(" ") });
  await (json ? printJson(explanation) : print(explanationText(explanation)));
}
