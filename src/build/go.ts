import { execa } from "execa";
import { ExitCode, TfsmithError } from "../shared/errors.js";

export async function goBuild(dir: string, output: string, what = ["."]): Promise<void> {
  // Stamping fails in a repository that git distrusts, and a development build has no use for it.
  const args = ["build", "-buildvcs=false", "-o", output, ...what];
  const result = await execa("go", args, { cwd: dir, reject: false, all: true, stdin: "ignore" });
  if (!result.failed) return;
  const lines = (result.all || result.shortMessage || "").split("\n");
  const said = lines.filter((line) => !line.startsWith("go: downloading ")).join("\n");
  throw new TfsmithError(`The project was written to ${dir}, but "go build" failed there:\n${said}`, ExitCode.failed);
}
