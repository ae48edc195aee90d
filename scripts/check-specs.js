// `npm run check:specs -- <folder or spec>...`: does each spec give a provider that vets, builds and loads?
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { CLI, prepareCheckout, runScript } from "./setup/checkout.js";
import { cliConfig, requiredProvider } from "./setup/dev-overrides.js";
import { CWD, findSpecs } from "./setup/specs.js";

const NAME = "checked";
const CLIS = ["terraform", "tofu"];

async function checkSpec(spec, scratch) {
  const { execa } = await import("execa");
  const { goBuild, goTestSchemas, goVet } = await import("./setup/go-build.js");
  const tfsmith = (...args) => execa(process.execPath, [CLI, ...args], { stdin: "ignore" });
  const project = join(scratch, "project");
  let step = "inspect";
  let count = "-";
  try {
    const { resources, skipped } = JSON.parse((await tfsmith("inspect", spec, "--json")).stdout);
    count = resources.length;
    if (count === 0)
      return { count, result: "explained", detail: `no resources; ${skipped.length} operations skipped` };
    step = "init";
    await tfsmith("init", spec, "--out", project, "--name", NAME, "--yes", "--no-build");
    step = "go vet";
    await goVet(project);
    step = "go test";
    await goTestSchemas(project);
    step = "go build";
    await goBuild(project, NAME, scratch);

    writeFileSync(join(scratch, "main.tf"), requiredProvider(NAME));
    writeFileSync(join(scratch, "cli.tfrc"), cliConfig(NAME, scratch));
    const env = { TF_CLI_CONFIG_FILE: join(scratch, "cli.tfrc"), CHECKPOINT_DISABLE: "1" };
    for (step of CLIS) {
      const { stdout } = await execa(step, ["providers", "schema", "-json"], { cwd: scratch, env, maxBuffer: 5e8 });
      const [{ resource_schemas: loaded = {} }] = Object.values(JSON.parse(stdout).provider_schemas);
      const missing = resources.map(({ name }) => `${NAME}_${name}`).filter((type) => !loaded[type]);
      if (missing.length > 0) throw new Error(`the schema lacks ${missing.join(", ")}`);
    }
    return { count, result: "passed" };
  } catch (error) {
    return { count, result: "FAILED", detail: `${step}: ${(error.stderr || error.message).slice(0, 2000)}` };
  }
}

await runScript(async () => {
  const specs = findSpecs(process.argv.slice(2), "npm run check:specs -- <folder or spec>...");
  prepareCheckout();
  const { putOnPath } = await import("./setup/tools.js");
  for (const tool of ["go", ...CLIS]) await putOnPath(tool);

  const row = (result, count, seconds, spec) =>
    console.log(`${result.padEnd(9)}  ${String(count).padStart(9)}  ${String(seconds).padStart(7)}  ${spec}`);
  row("result", "resources", "seconds", "spec");
  const totals = { passed: 0, explained: 0, FAILED: 0 };
  for (const spec of specs) {
    const scratch = mkdtempSync(join(tmpdir(), "tfsmith-check-"));
    const started = Date.now();
    const { result, count, detail } = await checkSpec(spec, scratch);
    rmSync(scratch, { recursive: true, force: true });
    row(result, count, Math.round((Date.now() - started) / 1000), relative(CWD, spec));
    if (detail) console.log(detail.replace(/^/gm, "    "));
    totals[result]++;
  }
  console.log(`\n${totals.passed} passed, ${totals.explained} explained, ${totals.FAILED} failed`);
  return totals.FAILED > 0 ? 1 : 0;
});
