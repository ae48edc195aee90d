// Builds the JavaScript in dist/. To load some 400 small modules one by one would take longer than most commands do.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { ROOT } from "./setup/checkout.js";

/** The dependencies that every run needs, and that come in many files. */
const BUNDLED = ["yaml", "zod"];

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const { dependencies } = JSON.parse(read("package.json"));

await build({
  cwd: ROOT,
  input: {
    index: "src/index.ts",
    cli: "src/cli/main.ts",
    reference: "src/decide/reference.ts",
    "writer-thread": "src/write/writer-thread.ts",
  },
  platform: "node",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  output: { dir: "dist", cleanDir: true },
});

const notices = BUNDLED.map((name) => `This folder holds code of ${name}:\n\n${read("node_modules", name, "LICENSE")}`);
writeFileSync(join(ROOT, "dist", "LICENSES.txt"), notices.join("\n"));
