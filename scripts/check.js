// `npm run check`: the linter, the type checker, and the checks and tests of the Go runtime.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { packageBin, prepareCheckout, progress, ROOT, runScript } from "./setup/checkout.js";

const RUNTIME = join(ROOT, "templates", "go");
// The same as the test providers are built with, so that the dependencies are compiled once for both.
const env = () => ({ ...process.env, CGO_ENABLED: "0", GOWORK: "off" });

function passes(cwd, command, ...args) {
  return spawnSync(command, args, { cwd, env: env(), stdio: "inherit" }).status === 0;
}

function isFormatted() {
  const goRoot = spawnSync("go", ["env", "GOROOT"], { encoding: "utf8" }).stdout.trim();
  const { status, stdout, stderr } = spawnSync(join(goRoot, "bin", "gofmt"), ["-l", RUNTIME], { encoding: "utf8" });
  process.stderr.write(`${stdout ?? ""}${stderr ?? ""}`);
  // gofmt exits 0 whatever it lists.
  return status === 0 && stdout === "";
}

const CHECKS = {
  biome: () =>
    passes(ROOT, process.execPath, packageBin("@biomejs/biome", "biome"), "check", "--error-on-warnings", "."),
  tsc: () => passes(ROOT, process.execPath, packageBin("typescript", "tsc"), "--noEmit"),
  gofmt: isFormatted,
  "go vet": () => passes(RUNTIME, "go", "vet", "-trimpath", "./..."),
  "go test": () => passes(RUNTIME, "go", "test", "-trimpath", "./..."),
};

await runScript(async () => {
  prepareCheckout();
  const { putOnPath } = await import("./setup/tools.js");
  await putOnPath("go");
  const failed = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    progress(`Running ${name}`);
    if (!check()) failed.push(name);
  }
  progress(failed.length > 0 ? `Failed: ${failed.join(", ")}` : "All checks passed");
  return failed.length > 0 ? 1 : 0;
});
