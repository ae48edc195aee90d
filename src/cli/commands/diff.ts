import { type Command, Option } from "commander";
import { addDirFlag, addSpecFlags, type SpecFlags, specOptionsOf } from "../flags.js";

export function diffCommand(program: Command): void {
  const command = addDirFlag(
    program.command("diff").description("show what regenerating would change for the provider's users"),
  )
    .option("--spec <spec>", "compare this spec, and not the project's own")
    .option("--json", "print it as JSON")
    .addOption(new Option("--markdown", "print it as Markdown, for a pull request").conflicts("json"));
  addSpecFlags(command).action(run);
}

async function run(
  flags: SpecFlags & { dir?: string; spec?: string; json?: boolean; markdown?: boolean },
): Promise<void> {
  const { diff } = await import("../../commands/diff.js");
  const { diffMarkdown, diffText } = await import("../../report/changes.js");
  const { print, printJson } = await import("../terminal.js");
  const found = await diff({ ...specOptionsOf(flags), dir: flags.dir, spec: flags.spec });
  await (flags.json ? printJson(found) : print(flags.markdown ? diffMarkdown(found) : diffText(found)));
}
