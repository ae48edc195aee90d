import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { packageBin, ROOT } from "../../scripts/setup/checkout.js";
import { SHARED_MODULE } from "../../scripts/setup/go-build.js";
import { freshClone } from "../support/clone.js";
import { scratchFolder } from "../support/index.js";

const sources: Record<string, string> = {};

/** A folder outside the checkout, with a sample in it. */
function usersFolder(): string {
  const cwd = join(scratchFolder("user"), "mes dépôts");
  mkdirSync(cwd);
  cpSync(join(ROOT, "samples/uptime/openapi.yaml"), join(cwd, "openapi.yaml"));
  return cwd;
}

beforeAll(async () => {
  // A copy, so that packing does not compile into the checkout while other tests run from it.
  const cwd = await freshClone();
  sources["a git URL"] = `git+${pathToFileURL(cwd)}`;
  sources["npm pack"] = join(
    cwd,
    JSON.parse((await execa("npm", ["pack", "--json", "--silent"], { cwd })).stdout)[0].filename,
  );
});

test.each(["npm pack", "a git URL"])("from %s, npx generates and builds a provider", async (source) => {
  const cwd = usersFolder();
  const args = [
    "--yes",
    "--allow-git=all",
    `--package=${sources[source]}`,
    "tfsmith",
    "init",
    "openapi.yaml",
    "--module",
    SHARED_MODULE,
    "--yes",
  ];
  await execa("npx", args, { cwd, stdin: "ignore", env: { CGO_ENABLED: "0", GOFLAGS: "-trimpath" } });
  const wanted = ["dev.tfrc", ".gitignore", ".goreleaser.yml", ".golangci.yml", ".github/workflows/release.yml"];
  expect(wanted.filter((path) => !existsSync(join(cwd, "terraform-provider-uptime", path)))).toEqual([]);
});

test("the library's documented example has types, and runs", async () => {
  const cwd = usersFolder();
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  await execa("npm", ["install", "--no-audit", "--omit=dev", sources["npm pack"]], { cwd });
  const example = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/library.md"), "utf8"))?.[1];
  writeFileSync(
    join(cwd, "example.ts"),
    `${example}\n// @ts-expect-error\nconst typed: number = (await inspect("openapi.yaml")).title;\n`,
  );
  await execa(
    process.execPath,
    [packageBin("typescript", "tsc"), "--strict", "--skipLibCheck", "--module", "nodenext", "example.ts"],
    { cwd },
  );
  expect((await execa(process.execPath, ["example.js"], { cwd })).stdout).toContain("monitor_alert");
});
