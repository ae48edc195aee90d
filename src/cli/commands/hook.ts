import type { Command } from "commander";
import type { HookOptions } from "../../commands/hook.js";
import { addDirFlag, addRefsFlag } from "../flags.js";

export function hookCommand(program: Command): void {
  const command = program
    .command("hook")
    .description("start a Go file of your own that changes the provider")
    .argument("[resource]", "the resource to change (default: the provider as a whole)")
    .option("--upgrade", "start a state upgrader");
  addRefsFlag(addDirFlag(command)).action(async (resource: string | undefined, flags: HookOptions) => {
    const { scaffoldHook } = await import("../../commands/hook.js");
    const { print } = await import("../terminal.js");
    await print(`${await scaffoldHook({ ...flags, resource })}\n`);
  });
}

export function ejectCommand(program: Command): void {
  const command = program
    .command("eject")
    .description("take a generated resource over by hand, with its state unchanged")
    .argument("<resource>", "its name");
  addRefsFlag(addDirFlag(command)).action(async (resource: string, flags: HookOptions) => {
    const { eject } = await import("../../commands/hook.js");
    const { print, printNote } = await import("../terminal.js");
    await print(`${await eject({ ...flags, resource })}\n`);
    printNote("That file is yours now, and no longer follows the spec. Its docs and its test still do.");
  });
}
