import { type Command, InvalidArgumentError } from "commander";
import type { ProbeOptions } from "../../commands/probe.js";
import { ExitCode, TfsmithError } from "../../shared/errors.js";
import { addDirFlag, addRefsFlag, repeated } from "../flags.js";

export function probeCommand(program: Command): void {
  addRefsFlag(addDirFlag(program.command("probe").description("learn the real API's behaviour, on a sandbox")))
    .requiredOption("--endpoint <url>", "the sandbox's base URL")
    .option("--only <glob>", "probe only the resources that match (repeatable)", repeated)
    .option("--write", "save what is learned in tfsmith.yaml")
    .option("--write-overlay <file>", "write corrections to the spec as an OpenAPI Overlay")
    .option("-y, --yes", "do not ask before creating objects, or before fetching Go")
    .option("--rate <n>", "requests a second (default: 10)", positive)
    .option("--max-requests <n>", "for each resource (default: 1500)", positive)
    .option("--json", "print the results as JSON")
    .action(run);
}

function positive(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}

async function run({ json, yes, ...options }: Omit<ProbeOptions, "confirm"> & { json?: boolean }): Promise<void> {
  const { probe } = await import("../../commands/probe.js");
  const { probingReport } = await import("../../report/probing.js");
  const { hang } = await import("../../report/text.js");
  const { fetchPrompt } = await import("../fetching.js");
  const { canAsk, INTERRUPTED, plainProgress, print, printJson, printNote } = await import("../terminal.js");
  const stopping = new AbortController();
  const stop = () => {
    printNote("Stopping. What the probe has made is being removed.");
    stopping.abort();
  };

  const probing = await probe({
    ...options,
    yes,
    confirmFetch: fetchPrompt(),
    signal: stopping.signal,
    progress: plainProgress,
    onResult: ({ name, status }, done, total) => printNote(`[${done}/${total}] ${status.padEnd(7)} ${name}`),
    async confirm(names) {
      printNote(`The probe will create, change and delete objects of its own on ${options.endpoint}:`);
      printNote(hang("  ", names.join(", ") || "none").join("\n"));
      if (!yes && !canAsk())
        throw new TfsmithError("There is no terminal to ask in. Pass --yes to go on.", ExitCode.questionsOpen);
      if (
        !yes &&
        !(await (await import("../interview/index.js")).confirm("Is that a sandbox, and shall it go on?", false))
      )
        return false;
      // A second Ctrl-C ends the run at once, and the journal lets the next one finish.
      process.once("SIGINT", stop).once("SIGTERM", stop);
      return true;
    },
  });
  await (json ? printJson(probing) : print(probingReport(probing)));
  const having = (status: string) => probing.results.some((result) => result.status === status);
  if (probing.leftBehind.length > 0)
    throw new TfsmithError("Some objects were left behind, or are not as they were.", ExitCode.failed);
  if (probing.interrupted) throw new TfsmithError("Stopped.", INTERRUPTED);
  if (having("failed") && !having("passed")) throw new TfsmithError("No resource could be probed.", ExitCode.failed);
}
