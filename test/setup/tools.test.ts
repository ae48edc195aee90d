import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { zipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { TOOLS } from "../../scripts/setup/catalog.js";
import { findTool } from "../../scripts/setup/tools.js";
import { listen } from "../support/loopback.js";
import { scratchFolder } from "../support/scratch.js";

const PROGRAM = Buffer.from("the program");

function archiveOf(file, path) {
  if (file.endsWith(".zip")) return zipSync({ [path]: PROGRAM });
  if (!file.endsWith(".tar.gz")) return PROGRAM;
  const cwd = scratchFolder();
  execaSync("mkdir", ["-p", join(path, "..")], { cwd });
  writeFileSync(join(cwd, path), PROGRAM, { mode: 0o755 });
  return execaSync("tar", ["-czf", "-", "."], { cwd, encoding: "buffer", stripFinalNewline: false }).stdout;
}

/** A loopback copy of a maker's site, and a machine with an empty cache and no micromamba. */
async function mirror(name, { tampered = false } = {}) {
  const { release } = TOOLS[name];
  const { file, checksums, folder } = release.locate(release.version);
  const archive = archiveOf(file, folder ? `${folder}/${name}` : name);
  const sum = createHash("sha256").update(archive).digest("hex");
  const sums = name === "go" ? sum : `${"0".repeat(64)}  other.zip\n${sum}  ${file.split("/").at(-1)}\n`;
  const files = { [`/${file}`]: tampered ? "something else" : archive, [`/${checksums}`]: sums };
  const { origin, close } = await listen(({ url }, response) => response.end(files[url]));
  onTestFinished(close);
  const env = { PATH: scratchFolder(), TFSMITH_CACHE: scratchFolder() };
  return { tool: { ...TOOLS[name], release: { ...release, site: origin } }, env };
}

test.each(["go", "terraform", "tofu", "gitea", "golangci-lint"])("%s comes from its makers' release", async (name) => {
  expect(readFileSync(await findTool(name, await mirror(name)))).toEqual(PROGRAM);
});

test("a release with the wrong checksum is refused and not kept", async () => {
  const machine = await mirror("tofu", { tampered: true });
  await expect(findTool("tofu", machine)).rejects.toThrow(/checksum of tofu_.* not the published/);
  expect(readdirSync(join(machine.env.TFSMITH_CACHE, "tools"))).toEqual([]);
});

test.each([
  ["terraform", "Terraform v1.9.8", false],
  ["terraform", "Terraform v1.14.0", true],
  ["terraform", "Terraform v1.100.0-beta1", true],
  ["go", "go version go1.25.7 linux/amd64", false],
  ["go", "go version go1.26rc1 linux/amd64", true],
  ["gitea", "Jan 02 10:00:00 Gitea version 1.25.11", true],
  ["gitea", "Gitea version 1.26.0", false],
  ["golangci-lint", "(devel)", false],
])("%s on PATH, which prints %j, is taken: %s", async (name, version, taken) => {
  const machine = await mirror(name);
  const onPath = join(machine.env.PATH, name);
  writeFileSync(onPath, `#!/bin/sh\necho '${version}'\n`, { mode: 0o755 });
  expect((await findTool(name, machine)) === onPath).toBe(taken);
});
