import type { Command } from "commander";
import type { InitOptions } from "../../commands/init.js";
import { addRunFlags, type RunFlags, repeated } from "../flags.js";

type Flags = RunFlags & Pick<InitOptions, "out" | "name" | "namespace" | "module" | "only">;

export function initCommand(program: Command): void {
  const command = program
    .command("init")
    .description("start a provider from a spec")
    .argument("[spec]", "a file, a URL, or - for standard input")
    .option("--out <dir>", "the new project's folder (default: terraform-provider-NAME)")
    .option("--name <name>", "the provider's name (default: from the spec's title)")
    .option("--namespace <namespace>", "its namespace in the registry (default: local)")
    .option("--module <path>", "its Go module")
    .option("--only <glob>", "generate only the resources that match (repeatable)", repeated);
  addRunFlags(command).action(run);
}

async function run(spec: string | undefined, flags: Flags): Promise<void> {
  const { init } = await import("../../commands/init.js");
  const { runWithProgress } = await import("../progress.js");
  const { nextSteps, outcome } = await import("../outcome.js");
  const { riskiestGuesses } = await import("../guesses.js");
  const { print } = await import("../terminal.js");
  const { out, name, namespace, module, only } = flags;
  const generated = await runWithProgress(flags, (options) =>
    init({ ...options, spec, out, name, namespace, module, only }),
  );
  await print(`${outcome(generated)}\n${await nextSteps(generated)}${riskiestGuesses(generated)}`);
}
