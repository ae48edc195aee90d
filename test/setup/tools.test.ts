import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findTool } from "../../scripts/setup/tools.js";
import { serveReleases } from "../support/releases.js";
import { scratchFolder } from "../support/scratch.js";

const PROGRAM = Buffer.from("the program");

/** A loopback copy of a maker's site, and a machine with an empty cache and no micromamba. */
async function mirror(name, { tampered = false } = {}) {
  const origin = await serveReleases({ [name]: PROGRAM }, { tampered });
  const env = { PATH: scratchFolder(), TFSMITH_CACHE: scratchFolder(), TFSMITH_MIRROR: origin };
  return { env };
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
