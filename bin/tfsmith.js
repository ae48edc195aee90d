#!/usr/bin/env node
import { existsSync } from "node:fs";
import { createRequire } from "node:module";

// npm 12 links a folder without running its scripts, so a clone may not have been built.
if (!existsSync(new URL("../dist", import.meta.url))) {
  const checkout = new URL("../scripts/setup/checkout.js", import.meta.url);
  if (!existsSync(checkout)) {
    console.error("error: This tfsmith was installed from git but not built. Install it with --ignore-scripts=false.");
    process.exit(1);
  }
  const { prepareCheckout, runScript } = await import(checkout);
  await runScript(prepareCheckout);
  if (process.exitCode) process.exit();
}

const { main } = createRequire(import.meta.url)("../dist/cli.cjs");

process.exitCode = await main(process.argv.slice(2));
