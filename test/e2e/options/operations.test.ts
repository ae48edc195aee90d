// A spec whose items all share one path gives no resource by itself. The lines that `explain` offers make one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { boolean, documentOf, integer, list, object, string } from "../../discover/api.js";
import { buildProvider, startFakeApi, tfsmith, Workspace } from "../../support/index.js";
import { scratchFolder } from "../../support/scratch.js";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const schemas = {
  Kiln: object({ name: { ...string, readOnly: true }, heat: integer }),
  Glaze: object({ name: string, shiny: boolean }),
};
const collapsed = (description) =>
  documentOf(
    {
      "POST /v1/{parent}/kilns": {
        takes: ref("Kiln"),
        gives: ref("Kiln"),
        query: { "kilnId!": string },
        path: { parent: { description } },
      },
      "GET /v1/{parent}/kilns": { gives: object({ kilns: list(ref("Kiln")) }) },
      "GET /v1/{name}": { gives: ref("Glaze") },
      "PATCH /v1/{name}": { takes: ref("Glaze"), gives: ref("Glaze") },
      "DELETE /v1/{name}": { status: 204 },
    },
    { components: { schemas } },
  );

async function offeredFile(spec) {
  const dir = scratchFolder("collapsed");
  writeFileSync(join(dir, "api.json"), JSON.stringify(spec));
  const { stdout } = await tfsmith(["explain", "--spec", join(dir, "api.json")]);
  return { dir, text: stdout.slice(stdout.indexOf("# Write this")) };
}

test("the spelled-out operations give a resource that works", async () => {
  const spec = collapsed("The studio, in the form `studios/{studio_id}`.");
  const { operations } = parse((await offeredFile(spec)).text);
  const item = "/v1/studios/{studio}/kilns/{kiln}";
  expect(operations[`PATCH ${item}`]).toEqual({ like: "PATCH /v1/{name}", takes: "Kiln", returns: "Kiln" });
  const provider = await buildProvider({ name: "pottery", spec, config: { operations } });
  const server = await startFakeApi({
    objects: [
      {
        name: "kiln",
        create: "POST /v1/studios/{studio}/kilns?kilnId={kiln}",
        list: "GET /v1/studios/{studio}/kilns",
        read: `GET ${item}`,
        update: `PATCH ${item}`,
        delete: `DELETE ${item}`,
        keys: { kiln: "name" },
        envelope: { list: "kilns" },
      },
    ],
  });
  onTestFinished(() => server.close());

  const workspace = new Workspace("tofu", provider, { endpoint: server.url });
  const kiln = (heat) => `resource "pottery_studio_kiln" "it" {\nstudio = "east"\nkiln_id = "big"\nheat = ${heat}\n}`;
  await workspace.apply(kiln(900));
  await workspace.apply(kiln(1200));
  expect(server.objects("kiln").one().heat).toBe(1200);
  await workspace.destroy();
  const at = "/v1/studios/east/kilns";
  expect(server.writes()).toEqual([`POST ${at}`, `PATCH ${at}/big`, `DELETE ${at}/big`]);
});

test("a parent that the spec does not show is left to be filled in, and refused until it is", async () => {
  const { dir, text } = await offeredFile(collapsed("The parent."));
  const generate = (config) => {
    writeFileSync(join(dir, "tfsmith.yaml"), config);
    return tfsmith(["generate", "--dir", dir, "--yes", "--no-build"]);
  };
  expect(await generate(text)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("to be filled in") });
  const filled = text.replaceAll("<PARENTS>", "studios");
  const misspelt = await generate(filled.replace("takes: Kiln", "takes: Kilm"));
  expect(misspelt.stderr).toMatch(/tfsmith\.yaml:\d+: .*takes: .*Did you mean "Kiln"/);
  expect((await generate(filled)).all).toContain("Generated 1 resource");
});
