import type { Command } from "commander";
import type { VerifyOptions } from "../../commands/verify.js";
import { ExitCode, TfsmithError } from "../../shared/errors.js";
import { addDirFlag, addFetchFlag, addRefsFlag, repeated } from "../flags.js";

export function verifyCommand(program: Command): void {
  const command = program
    .command("verify")
    .description("run the generated lifecycle tests, on recordings, the mock or the real API");
  addFetchFlag(addRefsFlag(addDirFlag(command)))
    .option("--only <glob>", "test only the resources that match (repeatable)", repeated)
    .option("--live", "test on the API that NAME_ENDPOINT names")
    .option("--record", "with --live, keep the exchanges for later runs to replay")
    .option("--mock", "test on the mock, also where there is a recording")
    .option("--beta", "test the beta provider")
    .option("--json", "print the results as JSON")
    .action(run);
}

async function run({ json, ...options }: VerifyOptions & { json?: boolean }): Promise<void> {
  const { verify } = await import("../../commands/verify.js");
  const { verificationReport } = await import("../../report/verification.js");
  const { fetchPrompt } = await import("../fetching.js");
  const { plainProgress, print, printJson, printNote } = await import("../terminal.js");
  const verification = await verify({
    ...options,
    confirmFetch: fetchPrompt(),
    progress: plainProgress,
    onResult: ({ name, status }, done, total) => printNote(`[${done}/${total}] ${status.padEnd(7)} ${name}`),
  });
  await (json ? printJson(verification) : print(verificationReport(verification)));
  if (verification.results.some(({ status }) => status === "failed"))
    throw new TfsmithError("Some tests failed.", ExitCode.failed);
  if (verification.leftBehind.length > 0) throw new TfsmithError("Some objects were left behind.", ExitCode.failed);
}
