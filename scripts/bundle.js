// Builds the JavaScript in dist/: the library as ES modules, and the command line with its dependencies inside.
// To find and compile some 400 modules one by one would take longer than most commands do.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { ROOT } from "./setup/checkout.js";

const DIST = join(ROOT, "dist");
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

await build({
  cwd: ROOT,
  input: { index: "src/index.ts", reference: "src/config/reference.ts", tools: "src/tools/index.ts" },
  platform: "node",
  external: Object.keys(manifestIn(ROOT).dependencies),
  checks: { ineffectiveDynamicImport: false },
  output: { dir: DIST, cleanDir: true },
});

// CommonJS, which Node 20 loads sooner than ES modules.
const { output: chunks } = await build({
  cwd: ROOT,
  input: { cli: "src/cli/main.ts" },
  platform: "node",
  // It loads code of its own at run time, and only `inspect` needs it.
  external: ["@apidevtools/swagger-parser"],
  output: {
    dir: DIST,
    format: "cjs",
    strict: true,
    comments: false,
    dynamicImportInCjs: false,
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    // A call from one chunk to another goes through a getter, and the stages call each other millions of times.
    codeSplitting: {
      groups: [
        { name: "start", tags: ["$initial"] },
        { name: "stages", test: /commands[\\/]draft\.ts$/ },
      ],
    },
  },
});

function noticeOf(folder) {
  const { name, license } = manifestIn(folder);
  const file = readdirSync(folder).find((entry) => /^licen[sc]e/i.test(entry));
  return `The .cjs files hold code of ${name} (${license}).\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
}

const packageOf = (id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? [];
const bundled = new Set(chunks.flatMap(({ moduleIds }) => moduleIds.flatMap(packageOf)));
writeFileSync(join(DIST, "LICENSES.txt"), [...bundled].sort().map(noticeOf).join("\n"));
