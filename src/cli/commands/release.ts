import type { Command } from "commander";
import type { ReleaseOptions } from "../../commands/release.js";
import { ExitCode, TfsmithError } from "../../shared/errors.js";
import { addDirFlag, addRefsFlag } from "../flags.js";

export function releaseCommand(program: Command): void {
  const command = addDirFlag(
    program.command("release").description("record today's schema as released, with a changelog entry"),
  )
    .option("--version <version>", "a higher version than the changes call for")
    .option("--check", "record nothing, and exit 1 if there are unreleased changes");
  addRefsFlag(command).action(run);
}

async function run(flags: ReleaseOptions): Promise<void> {
  const { release } = await import("../../commands/release.js");
  const { diffText } = await import("../../report/changes.js");
  const { hang } = await import("../../report/text.js");
  const { print, printNote } = await import("../terminal.js");
  const outcome = await release(flags);
  const { recorded, released, bump, obstacle } = outcome;
  if (flags.check && bump !== "none") {
    printNote(diffText(outcome));
    throw new TfsmithError('There are unreleased changes. Run "tfsmith release".', ExitCode.failed);
  }
  const done = "Recorded it in the lock and in CHANGELOG.md.";
  if (!recorded) printNote("There is nothing to release.");
  else if (obstacle)
    printNote(hang("", `${done} Do not tag it yet. ${obstacle} The version stays ${recorded}.`).join("\n"));
  else printNote(`${done} Commit them, then push the tag v${recorded}.`);
  await print(`${recorded ?? released}\n`);
}
