// `npm run check [-- <name>...]`: the linters, the type checker and the Go runtime's tests, or those that are named.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { CLI, packageBin, prepareCheckout, progress, ROOT, runScript, SetupError } from "./setup/checkout.js";

const RUNTIME = join(ROOT, "templates", "go");
// A cached finding keeps the path of the checkout that it came from, and loses its //nolint when that checkout is gone.
const LINT_CACHE = join(ROOT, "node_modules", ".cache", "golangci-lint");

function passes(cwd, command, ...args) {
  // The same as the test providers are built with, so that the dependencies are compiled once for both.
  const go = { CGO_ENABLED: "0", GOWORK: "off", GOFLAGS: `${process.env.GOFLAGS ?? ""} -trimpath` };
  const env = { ...process.env, ...go, GOLANGCI_LINT_CACHE: LINT_CACHE };
  return spawnSync(command, args, { cwd, env, stdio: "inherit" }).status === 0;
}

/** golangci-lint also runs gofmt and go vet. */
async function passesGoLinters(module) {
  const { findTool } = await import("./setup/tools.js");
  return passes(module, await findTool("golangci-lint"), "run", "--config", join(RUNTIME, ".golangci.yml"));
}

/** The declarations, `main.go` and the lifecycle tests exist only in a project. */
async function sampleIsClean() {
  // It stays, so that a finding can be looked up.
  const project = join(ROOT, "out", "lint");
  rmSync(project, { recursive: true, force: true });
  const spec = join(ROOT, "samples", "uptime", "openapi.yaml");
  // Under the runtime's own module path, golangci-lint reuses what it has learnt of the dependencies.
  const module = ["--module", "terraform-provider-template"];
  const init = [CLI, "init", spec, "--out", project, "--name", "uptime", ...module, "--yes", "--no-build"];
  const { status } = spawnSync(process.execPath, init, { stdio: ["ignore", "ignore", "inherit"] });
  return status === 0 && passesGoLinters(project);
}

const CHECKS = {
  biome: () =>
    passes(ROOT, process.execPath, packageBin("@biomejs/biome", "biome"), "check", "--error-on-warnings", "."),
  tsc: () => passes(ROOT, process.execPath, packageBin("typescript", "tsc"), "--noEmit"),
  "golangci-lint": () => passesGoLinters(RUNTIME),
  "golangci-lint-sample": sampleIsClean,
  "go-test": () => passes(RUNTIME, "go", "test", "./..."),
};

await runScript(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS);
  const unknown = names.find((name) => !Object.hasOwn(CHECKS, name));
  if (unknown) throw new SetupError(`there is no check ${unknown}. The checks are ${Object.keys(CHECKS).join(", ")}`);
  prepareCheckout();
  const { putOnPath } = await import("./setup/tools.js");
  await putOnPath("go");
  const failed = [];
  for (const name of names) {
    progress(`Running ${name}`);
    if (!(await CHECKS[name]())) failed.push(name);
  }
  progress(failed.length > 0 ? `Failed: ${failed.join(", ")}` : "All checks passed");
  return failed.length > 0 ? 1 : 0;
});
