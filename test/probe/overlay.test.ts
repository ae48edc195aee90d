import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { decide, parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { loadSpec } from "../../src/load/index.js";
import { buildModel } from "../../src/model/index.js";
import { overlayOf } from "../../src/probe/overlay.js";
import type { Finding } from "../../src/probe/probed-resource.js";
import { integer, object, string } from "../discover/api.js";
import { find } from "../model/specs.js";
import { scratchFolder } from "../support/index.js";

const CONFIG = "version: 1\nspec: api.json\nprovider: { name: yard, namespace: acme, module: example.com/yard }\n";

function documentIn(dialect: "2.0" | "3.0.3") {
  const isOld = dialect === "2.0";
  const ref = (name: string) => ({ $ref: `#/${isOld ? "definitions" : "components/schemas"}/${name}` });
  const body = (schema: object) => (isOld ? { schema } : { content: { "application/json": { schema } } });
  const call = (gives: string, takes?: string) => ({
    ...(takes &&
      (isOld
        ? { parameters: [{ name: "body", in: "body", ...body(ref(takes)) }] }
        : { requestBody: body(ref(takes)) })),
    responses: { 200: { description: "ok", ...body(ref(gives)) } },
  });
  const id = { name: "id", in: "path", required: true, ...(isOld ? integer : { schema: integer }) };
  const paths = (name: string) => ({
    [`/${name}s`]: { post: call("Crate", name === "crate" ? "NewCrate" : "NewBox") },
    [`/${name}s/{id}`]: {
      parameters: [id],
      get: call("Crate"),
      put: call("Crate", name === "crate" ? "NewCrate" : "NewBox"),
      delete: { responses: { 204: { description: "gone" } } },
    },
  });
  const fields = { name: string, room: string, size: integer, code: string, lid: ref("Lid") };
  const schemas = {
    Crate: object({ id: integer, uuid: string, ...fields }, "id"),
    NewCrate: object(fields, "name"),
    NewBox: object(fields, "name"),
    Lid: { type: "object", properties: { color: string } },
  };
  const common = { info: { title: "Yard", version: "2" }, paths: { ...paths("crate"), ...paths("tub") } };
  return isOld
    ? { swagger: dialect, ...common, definitions: schemas }
    : { openapi: dialect, ...common, components: { schemas } };
}

const finding = (change: Finding["change"], more = {}): Finding => ({
  kind: "any",
  text: "it does that",
  evidence: ["POST /crates with name = tfaccabcdefa: 200"],
  change,
  ...more,
});

describe.each(["2.0", "3.0.3"] as const)("OpenAPI %s", (dialect) => {
  async function corrected(findings: Finding[]) {
    const dir = scratchFolder("overlay");
    const [path, overlay] = [join(dir, "api.json"), join(dir, "overlay.yaml")];
    writeFileSync(path, JSON.stringify(documentIn(dialect)));
    const load = async (overlays: string[]) => {
      const { spec } = await loadSpec(path, { overlays, validate: true });
      const { resources } = buildModel(decide(spec, discover(spec), parseConfig(CONFIG, "tfsmith.yaml")));
      return { spec, crate: resources[0], tub: resources[1] };
    };
    const before = await load([]);
    const text = overlayOf(before.spec, new Map([[before.crate, findings]])) ?? "";
    writeFileSync(overlay, text);
    const after = await load(text ? [overlay] : []);
    expect(after.spec.warnings).toEqual([]);
    return { ...after, text };
  }

  test("says in OpenAPI's own words what it can, and changes no other resource", async () => {
    const { crate, tub, text } = await corrected([
      finding({ fields: { room: { required: true }, size: { default: 3 } } }),
      finding({ fields: { code: { never_read: true }, room: { immutable: true }, "lid.color": { immutable: true } } }),
      finding({ key: "uuid" }),
      finding({ gone: { statuses: [400] } }),
      finding(undefined, { unlisted: [{ place: ["lid", "age"], schema: { type: "number", readOnly: true } }] }),
    ]);
    expect([...find(crate, "room").is]).toEqual(expect.arrayContaining(["Required", "Immutable"]));
    expect(find(crate, "size").default).toBe(3);
    expect(find(crate, "code").is).toContain("NeverRead");
    expect(find(crate, "lid.color").is).toContain("Immutable");
    expect(find(crate, "lid.age").is).toContain("Output");
    expect([crate.keys, crate.gone?.statuses]).toEqual([["uuid"], [400]]);
    expect([...find(tub, "room").is, ...find(tub, "lid.color").is]).not.toContain("Immutable");

    const schema = `$${dialect === "2.0" ? "['definitions']" : "['components']['schemas']"}['NewCrate']`;
    expect(parse(text)).toMatchObject({ overlay: "1.0.0", info: { title: "Corrections to Yard", version: "2" } });
    expect(parse(text).actions.slice(0, 2)).toMatchObject([
      { target: `${schema}['required']`, update: "room" },
      { target: `${schema}['properties']['size']`, update: { default: 3 } },
    ]);
  });

  test("puts the server's envelopes in the schemas", async () => {
    const { crate, spec } = await corrected([
      finding({ read: { unwrap: "result" } }),
      finding({ create: { wrap: "crate" }, update: { wrap: "crate" } }),
    ]);
    expect([crate.read.unwrap, crate.create[0].wrap, crate.update[0].wrap]).toEqual([["result"], ["crate"], ["crate"]]);
    const read = spec.operations.find(({ id }) => id === "GET /crates/{id}");
    expect(read.responses[0].content.schema.properties.get("result").name).toBe("Crate");
  });

  test("has no test value, no evidence and nothing that only the mock copies", async () => {
    const own = [finding({ tests: { values: { code: "hunter2" } } }), finding({ server: { upsert: true } })];
    expect((await corrected(own)).text).toBe("");
    const { text } = await corrected([
      finding({ fields: { code: { required: true } }, tests: { values: { code: "hunter2" } } }),
    ]);
    expect(text).not.toMatch(/hunter2|tfacc/);
  });
});
