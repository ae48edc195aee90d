import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { goVet } from "../../scripts/setup/go-build.js";
import { crud, documentOf, object, string } from "../discover/api.js";
import { hostileSpecs } from "../support/hostile.js";
import { buildProvider, CLIS, startFakeApi, Workspace } from "../support/index.js";

test.each(fc.sample(hostileSpecs, { seed: 7, numRuns: 4 }).map((spec, at) => [at, spec]))(
  "hostile spec %i gives a provider that vets, builds, loads and accepts its own examples",
  async (at, spec) => {
    const provider = await buildProvider({ name: "shop", spec });
    await goVet(provider.dir);
    const goRoot = (await execa("go", ["env", "GOROOT"])).stdout;
    expect((await execa(join(goRoot, "bin", "gofmt"), ["-l", provider.dir])).stdout).toBe("");
    const examples = join(provider.dir, "examples/resources");
    for (const type of readdirSync(examples)) {
      const workspace = new Workspace(CLIS[at % 2], provider, { endpoint: "http://127.0.0.1:9" });
      const { errors, actions } = await workspace.plan(readFileSync(join(examples, type, "resource.tf"), "utf8"));
      expect([errors, actions[`${type}.example`]]).toEqual([[], "create"]);
    }
  },
);

test("a path parameter stays within its segment", async () => {
  const fake = await startFakeApi({});
  onTestFinished(fake.close);
  const named = object({ name: string }, "name");
  const provider = await buildProvider({
    name: "shop",
    spec: documentOf(crud("/shelves/{shelf}/boxes", "name", named, named)),
  });
  const boxes = ["../admin", "a/b?c#d", "%2e%2e", "..", "."].map(
    (shelf, at) => `resource "TYPE" "b${at}" {\n shelf = "${shelf}"\n name = "a"\n}\n`,
  );
  const [type] = readdirSync(join(provider.dir, "examples/resources"));
  await new Workspace("tofu", provider, { endpoint: fake.url }).apply(boxes.join("").replaceAll("TYPE", type), {
    fails: true,
  });
  expect(
    fake
      .requests()
      .map(({ path }) => path)
      .sort(),
  ).toEqual(
    ["%252e%252e", "..%2Fadmin", "a%2Fb%3Fc%23d"].flatMap((shelf) => [
      `/shelves/${shelf}/boxes`,
      `/shelves/${shelf}/boxes/a`,
    ]),
  );
});
