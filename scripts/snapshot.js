// `node scripts/snapshot.js [--cli FILE] FOLDER [folder or spec]...` saves what tfsmith makes of each spec, by default of
// the samples: `inspect --json`, and the project after `init`, after `release`, and after `generate` on a changed spec.
// A change that should alter no output leaves two such folders the same, as `diff -r` shows. Keep them side by side,
// since a project records the way to its spec.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { CLI, prepareCheckout, progress, ROOT, runScript, SetupError } from "./setup/checkout.js";
import { CWD, findSpecs } from "./setup/specs.js";

const USAGE = "node scripts/snapshot.js [--cli FILE] FOLDER [folder or spec]...";

async function snapshot(cli, spec, folder) {
  const { execa } = await import("execa");
  const project = join(folder, "project");
  // Without git, tfsmith does not record its own commit.
  const options = { cwd: folder, env: { GIT_DIR: join(folder, "none") }, reject: false, maxBuffer: 5e8 };
  const run = (...args) => execa(process.execPath, [cli, ...args], options);
  const save = async (step, ...args) => {
    const { exitCode } = await run(step, ...args);
    writeFileSync(join(folder, `${step}.exit`), `${exitCode}\n`);
    if (existsSync(project)) copyMasked(project, join(folder, step));
    return exitCode === 0;
  };

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const { stdout } = await run("inspect", spec, "--json");
  writeFileSync(join(folder, "inspect.json"), stdout);
  if (!(await save("init", spec, "--out", project, "--name", "snap", "--yes", "--no-build"))) return;
  // The first `generate` should change nothing. If it does, that shows in the released project.
  await run("generate", "--dir", project, "--yes", "--no-build");
  await save("release", "--dir", project);
  const overlay = join(project, "changes.json");
  writeFileSync(overlay, JSON.stringify(changesTo(JSON.parse(stdout).resources)));
  await save("generate", "--dir", project, "--overlay", overlay, "--yes", "--allow-breaking", "--no-build");
  rmSync(project, { recursive: true });
}

/** An overlay that takes away one update and one whole resource, and adds a field to every named schema. */
function changesTo(resources) {
  const gone = [resources.find(({ update }) => update)?.update, ...(resources.slice(1).at(-1)?.creates ?? [])];
  const removals = gone.filter(Boolean).map((operation) => {
    const [, method, path] = /^(\w+) (.*)$/.exec(operation);
    return { target: `$.paths[${JSON.stringify(path)}].${method.toLowerCase()}`, remove: true };
  });
  const additions = ["$.components.schemas", "$.definitions"].map((schemas) => ({
    target: `${schemas}.*.properties`,
    update: { snapshot_note: { type: "string" } },
  }));
  return { overlay: "1.0.0", info: { title: "Changes", version: "1" }, actions: [...removals, ...additions] };
}

/** Leaves out the day of a release, and writes the lock in one layout, since only its content counts. */
function copyMasked(project, to) {
  cpSync(project, to, { recursive: true });
  const rewrite = (file, change) => {
    if (existsSync(join(to, file))) writeFileSync(join(to, file), change(readFileSync(join(to, file), "utf8")));
  };
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  rewrite("CHANGELOG.md", (text) => text.replace(/\(\d{4}-\d\d-\d\d\)/g, "(DATE)"));
  rewrite("tfsmith.lock.json", (text) => JSON.stringify(JSON.parse(text), sorted, 1));
}

await runScript(async () => {
  const { values, positionals } = parseArgs({ options: { cli: { type: "string" } }, allowPositionals: true });
  const [folder, ...paths] = positionals;
  if (!folder) throw new SetupError(`name a folder. Usage: ${USAGE}`);
  const specs = findSpecs(paths.length > 0 ? paths : [join(ROOT, "samples")], USAGE);
  prepareCheckout();
  for (const spec of specs) {
    progress(spec);
    const name = `${basename(dirname(spec))}-${basename(spec)}`;
    await snapshot(values.cli ? resolve(CWD, values.cli) : CLI, spec, resolve(CWD, folder, name));
  }
});
