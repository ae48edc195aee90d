import type { Command } from "commander";
import type { GenerateOptions } from "../../commands/generate.js";
import { ExitCode, TfsmithError } from "../../shared/errors.js";
import { addDirFlag, addRunFlags, type RunFlags } from "../flags.js";

type Flags = RunFlags & Pick<GenerateOptions, "dir" | "spec" | "check" | "allowBreaking" | "improve">;

export function generateCommand(program: Command): void {
  const command = addDirFlag(program.command("generate").description("regenerate from the spec and tfsmith.yaml"))
    .option("--spec <spec>", "replace the spec: a file, a URL, or - for standard input")
    .option("--check", "write nothing, and exit 1 if any file is stale")
    .option("--allow-breaking", "let breaking changes through, for a major version")
    .option("--improve [ids...]", "take the improvements that diff lists, by ID or pattern, or all of them");
  addRunFlags(command).action(run);
}

async function run(flags: Flags): Promise<void> {
  const { generate } = await import("../../commands/generate.js");
  const { runWithProgress } = await import("../progress.js");
  const { changeList, nextSteps, outcome } = await import("../outcome.js");
  const { questionsAsYaml } = await import("../../report/questions.js");
  const { print } = await import("../terminal.js");
  const { dir, spec, check, allowBreaking, improve } = flags;
  const generated = await runWithProgress(flags, (options) =>
    generate({ ...options, dir, spec, check, allowBreaking, improve }),
  );
  const { changes, model, build } = generated;
  if (!check) {
    return print(
      `${changeList(changes, 12)}${outcome(generated)}${build?.isFirst ? `\n${await nextSteps(generated)}` : ""}`,
    );
  }
  if (changes.length === 0) return print("Up to date.\n");
  await print(`${changeList(changes)}${model.questions.length > 0 ? `\n${questionsAsYaml(model.questions)}` : ""}`);
  throw new TfsmithError('The project is stale. Run "tfsmith generate".', ExitCode.failed);
}
