// `npm run bench -- [--rows a,b] [--runs N] <spec>`: measures tfsmith, its peers and the provider that it makes.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { prepareCheckout, runScript, SetupError } from "./setup/checkout.js";
import { findSpecs } from "./setup/specs.js";

const USAGE = "npm run bench -- [--rows a,b] [--runs N] <spec>";

await runScript(async () => {
  const options = { rows: { type: "string" }, runs: { type: "string", default: "5" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [spec] = findSpecs(positionals, USAGE);
  prepareCheckout();
  const rows = {
    ...(await import("./bench/generator.js")).ROWS,
    ...(await import("./bench/growth.js")).ROWS,
    ...(await import("./bench/peers.js")).ROWS,
    ...(await import("./bench/plan.js")).ROWS,
    ...(await import("./bench/provider.js")).ROWS,
  };
  const chosen = values.rows?.split(",") ?? Object.keys(rows);
  if (chosen.some((name) => !rows[name])) throw new SetupError(`The rows are: ${Object.keys(rows).join(", ")}`);
  const { putOnPath } = await import("./setup/tools.js");
  for (const tool of ["go", "terraform", "tofu"]) await putOnPath(tool);

  const scratch = mkdtempSync(join(tmpdir(), "tfsmith-bench-"));
  let missed = 0;
  try {
    for (const name of chosen) {
      for await (const { holds, text } of rows[name]({ spec, scratch, runs: Number(values.runs) })) {
        console.log(`${{ true: "holds ", false: "MISSED", undefined: "      " }[holds]}  ${name.padEnd(10)}  ${text}`);
        missed += Number(holds === false);
      }
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return missed > 0 ? 1 : 0;
});
