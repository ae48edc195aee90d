import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { execa } from "execa";
import { PACKAGE } from "../package.js";
import { ExitCode, TfsmithError } from "../shared/errors.js";
import { compareVersions } from "../write/go-module.js";

/** Fails unless a Go that can build a generated provider is on PATH. */
export async function requireGo(): Promise<void> {
  const goMod = readFileSync(new URL("templates/go/go.mod", PACKAGE), "utf8");
  const needed = /^go (\S+)/m.exec(goMod)?.[1] ?? "";
  // Outside any module, so that no go.mod makes Go fetch another toolchain.
  const result = await execa("go", ["version"], { cwd: tmpdir(), reject: false, stdin: "ignore" });
  const found = /\bgo(\d+\.\d[\w.]*)/.exec(result.stdout ?? "")?.[1];
  if (found && compareVersions(found, needed) >= 0) return;

  const said = (result.stderr || result.stdout || result.shortMessage || "nothing").split("\n")[0];
  let cause = `"go version" did not give a version (${said})`;
  if (found) cause = `the Go on PATH is ${found}`;
  else if (result.code === "ENOENT") cause = "Go was not found on PATH";
  throw new TfsmithError(
    `Building the provider needs Go ${needed} or later, but ${cause}.\n` +
      "Install it from https://go.dev/dl/, or pass --no-build to generate without building.",
    ExitCode.failed,
  );
}

export const EXE = process.platform === "win32" ? ".exe" : "";

export async function goBuild(dir: string, output: string, what = ["."]): Promise<void> {
  // Stamping fails in a repository that git distrusts, and a development build has no use for it.
  const args = ["build", "-buildvcs=false", "-o", output, ...what];
  const result = await execa("go", args, { cwd: dir, reject: false, all: true, stdin: "ignore" });
  if (!result.failed) return;
  const lines = (result.all || result.shortMessage || "").split("\n");
  const said = lines.filter((line) => !line.startsWith("go: downloading ")).join("\n");
  throw new TfsmithError(`The project was written to ${dir}, but "go build" failed there:\n${said}`, ExitCode.failed);
}
