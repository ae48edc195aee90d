// `npm start` builds a provider from a sample, and applies it against its mock. `npm start -- <arguments>` runs the CLI.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { CLI, prepareCheckout, progress, ROOT, runScript } from "./setup/checkout.js";
import { toolsFor } from "./setup/commands.js";
import { cliConfig, requiredProvider } from "./setup/dev-overrides.js";

const SAMPLE = join(ROOT, "samples", "uptime");
const out = join(ROOT, "out", "terraform-provider-uptime");

function sampleArguments() {
  // Once it exists the project is the user's to play with, so it is regenerated and not replaced.
  if (existsSync(join(out, "tfsmith.yaml"))) return ["generate", "--dir", out, "--yes"];
  rmSync(out, { recursive: true, force: true });
  return ["init", join(SAMPLE, "openapi.yaml"), "--out", out, "--name", "uptime", "--yes"];
}

async function applySample() {
  const { execa } = await import("execa");
  const { findTool } = await import("./setup/tools.js");
  const { startMock } = await import("../dist/index.js");
  const tofu = await findTool("tofu");
  progress("Applying samples/uptime/main.tf against the mock API");
  const mock = await startMock({ dir: out });
  // The mock forgets its objects, so their state is not kept either.
  const cwd = mkdtempSync(join(tmpdir(), "tfsmith-sample-"));
  try {
    copyFileSync(join(SAMPLE, "main.tf"), join(cwd, "main.tf"));
    writeFileSync(join(cwd, "provider.tf"), requiredProvider("uptime"));
    writeFileSync(join(cwd, "cli.tfrc"), cliConfig("uptime", out));
    const env = { TF_CLI_CONFIG_FILE: join(cwd, "cli.tfrc"), UPTIME_ENDPOINT: mock.url, UPTIME_TOKEN: "sample-token" };
    return (await execa(tofu, ["apply", "-auto-approve"], { cwd, env, stdio: "inherit", reject: false })).exitCode ?? 1;
  } finally {
    await mock.stop();
    rmSync(cwd, { recursive: true, force: true });
  }
}

await runScript(async () => {
  prepareCheckout();
  const args = process.argv.length > 2 ? process.argv.slice(2) : sampleArguments();
  const { putOnPath } = await import("./setup/tools.js");
  for (const tool of toolsFor(args)) await putOnPath(tool);

  // npm runs scripts in the package's folder, and keeps the user's in INIT_CWD.
  const cwd = process.env.npm_lifecycle_event === "start" ? process.env.INIT_CWD : undefined;
  const cli = spawn(process.execPath, [CLI, ...args], { cwd, stdio: "inherit" });
  // The terminal sends Ctrl-C to the CLI too, which needs time to clean up.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => cli.kill());
  const [code, signal] = await once(cli, "exit");
  if (code === 0 && process.argv.length === 2) return applySample();
  return code ?? 128 + constants.signals[signal];
});
