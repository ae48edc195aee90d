// `npm start` builds a provider from a sample. `npm start -- <arguments>` runs the CLI.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { CLI, prepareCheckout, ROOT, runScript } from "./setup/checkout.js";
import { toolsFor } from "./setup/commands.js";

function sampleArguments() {
  const out = join(ROOT, "out", "terraform-provider-uptime");
  // Once it exists the project is the user's to play with, so it is regenerated and not replaced.
  if (existsSync(join(out, "tfsmith.yaml"))) return ["generate", "--dir", out, "--yes"];
  rmSync(out, { recursive: true, force: true });
  return ["init", join(ROOT, "samples", "uptime", "openapi.yaml"), "--out", out, "--name", "uptime", "--yes"];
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
  return code ?? 128 + constants.signals[signal];
});
