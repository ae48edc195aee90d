// `npm run verify:specs -- <folder or spec>...`: what share of each spec's resources pass `tfsmith verify`?
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { prepareCheckout, runScript } from "./setup/checkout.js";
import { CWD, findSpecs } from "./setup/specs.js";

const USAGE = "npm run verify:specs -- [--sample N] [--seed S] <folder or spec>...";
const GOALS = { all: 0.95, each: 0.85 };

async function verifySpec(spec, out, { sample, seed }) {
  const { init, inspect, verify } = await import("../dist/index.js");
  const { SHARED_MODULE } = await import("./setup/go-build.js");
  const names = (await inspect(spec)).resources.map(({ name }) => name);
  if (names.length === 0) return [];
  const draw = (name) => createHash("sha256").update(`${seed} ${name}`).digest("hex");
  const only = sample && names.sort((a, b) => draw(a).localeCompare(draw(b))).slice(0, Number(sample));
  await init({ spec, out, name: "checked", module: SHARED_MODULE, yes: true, build: false });
  return (await verify({ dir: out, only })).results;
}

await runScript(async () => {
  const options = { sample: { type: "string" }, seed: { type: "string", default: "1" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const specs = findSpecs(positionals, USAGE);
  prepareCheckout();
  const { putOnPath } = await import("./setup/tools.js");
  for (const tool of ["go", "terraform"]) await putOnPath(tool);
  Object.assign(process.env, { CGO_ENABLED: "0", GOFLAGS: "-trimpath" });

  const totals = { passed: 0, all: 0, short: 0 };
  for (const spec of specs) {
    const scratch = mkdtempSync(join(tmpdir(), "tfsmith-verify-"));
    const started = Date.now();
    const results = await verifySpec(spec, join(scratch, "project"), values).catch((error) => [
      { name: "the whole spec", status: "failed", reason: error.message },
    ]);
    rmSync(scratch, { recursive: true, force: true });
    const others = results.filter(({ status }) => status !== "passed");
    const passed = results.length - others.length;
    const seconds = Math.round((Date.now() - started) / 1000);
    console.log(`${`${passed}/${results.length}`.padStart(9)}  ${`${seconds} s`.padStart(6)}  ${relative(CWD, spec)}`);
    for (const { name, status, step = status, reason = "" } of others) {
      console.log(`${" ".repeat(19)}${name} (${step}): ${reason.replace(/\s+/g, " ").slice(0, 400)}`);
    }
    totals.passed += passed;
    totals.all += results.length;
    totals.short += Number(passed < GOALS.each * results.length);
  }
  console.log(`\n${totals.passed} of ${totals.all} passed; ${totals.short} specs are under ${GOALS.each * 100}%`);
  return totals.passed >= GOALS.all * totals.all && totals.short === 0 ? 0 : 1;
});
