// `npm test [-- <vitest arguments>]`. The global set-up in test/setup fetches the tools.
import { spawnSync } from "node:child_process";
import { packageBin, prepareCheckout, ROOT, runScript } from "./setup/checkout.js";

await runScript(() => {
  prepareCheckout();
  const args = [packageBin("vitest", "vitest"), "run", ...process.argv.slice(2)];
  return spawnSync(process.execPath, args, { cwd: ROOT, stdio: "inherit" }).status ?? 1;
});
