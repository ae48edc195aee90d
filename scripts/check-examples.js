// `npm run check:examples -- <folder or spec>...`: what share of the examples in each spec's docs apply to its mock?
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { prepareCheckout, runScript } from "./setup/checkout.js";
import { CWD, findSpecs } from "./setup/specs.js";

const USAGE = "npm run check:examples -- [--sample N] [--seed S] <folder or spec>...";
const KINDS = ["resource", "data-source", "import"];
const GOAL = 0.95;

async function checkSpec(spec, scratch, { sample, seed }) {
  const { init } = await import("../dist/index.js");
  const { applyExamples } = await import("./setup/examples.js");
  const { goBuild, SHARED_MODULE } = await import("./setup/go-build.js");
  const [name, dir] = ["checked", join(scratch, "project")];
  await init({ spec, out: dir, name, module: SHARED_MODULE, yes: true, build: false });
  await goBuild(dir, name, scratch);
  const draw = (type) => createHash("sha256").update(`${seed} ${type}`).digest("hex");
  const choose = (types) => types.sort((a, b) => draw(a).localeCompare(draw(b))).slice(0, Number(sample ?? Infinity));
  return applyExamples({ dir, name, binDir: scratch }, "terraform", scratch, choose);
}

function sharesOf(results) {
  const share = (own) => `${own.filter(({ error }) => !error).length}/${own.length}`;
  return KINDS.map((kind) => `${share(results.filter((one) => one.kind === kind))} ${kind}s`).join(", ");
}

await runScript(async () => {
  const options = { sample: { type: "string" }, seed: { type: "string", default: "1" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const specs = findSpecs(positionals, USAGE);
  prepareCheckout();
  const { putOnPath } = await import("./setup/tools.js");
  for (const tool of ["go", "terraform"]) await putOnPath(tool);

  const all = [];
  for (const spec of specs) {
    const scratch = mkdtempSync(join(tmpdir(), "tfsmith-examples-"));
    const results = await checkSpec(spec, scratch, values).catch((error) => [
      { kind: "resource", type: "the whole spec", error: error.message },
    ]);
    rmSync(scratch, { recursive: true, force: true });
    console.log(`${relative(CWD, spec)}: ${sharesOf(results)}`);
    for (const { kind, type, error } of results.filter((one) => one.error)) {
      console.log(`  ${kind} ${type}: ${error.replace(/\s+/g, " ").slice(0, 400)}`);
    }
    all.push(...results);
  }
  console.log(`\nIn all: ${sharesOf(all)}`);
  return all.filter(({ error }) => !error).length >= GOAL * all.length ? 0 : 1;
});
