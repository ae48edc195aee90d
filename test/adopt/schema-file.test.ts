import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseOldProvider } from "../../src/adopt/old-provider.js";
import { InputError } from "../../src/index.js";
import { block, computed, object, optional, output, projectOf, required, schemaOf, string } from "./project.js";

const API = { "/widgets": object({ id: output(string), name: string }, ["name"]) };
const OLD = { resources: { widget: { name: required() } } };
const GOOD = schemaOf(OLD);
const BOTH = { ...GOOD, provider_schemas: { ...GOOD.provider_schemas, ...schemaOf(OLD, "depot").provider_schemas } };
const withWidget = (widget) => schemaOf({ resources: { widget } });
const deep = `${'["list",'.repeat(20_000)}"string"${"]".repeat(20_000)}`;

test("a file that is no schema, or holds several providers, is refused and changes nothing", async () => {
  const project = await projectOf(API, OLD);
  const before = project.contents("p");
  const cases: [unknown, string][] = [
    ["", "it is empty"],
    [JSON.stringify(GOOD).slice(0, 90), "not JSON, or is cut off"],
    ["null", 'it lacks "format_version"'],
    [{ openapi: "3.0.3" }, "it is an API description"],
    [{ terraform_version: "1.9.0", resources: [] }, "it is a state or a plan"],
    [{ format_version: "1.0" }, "it holds no provider"],
    [{ ...GOOD, format_version: "2.0" }, "has format 2.0"],
    [schemaOf({ resources: {} }), "has no resources"],
    [withWidget({ name: required("text") }), "shop_widget.block.attributes.name.type: expected a type"],
    [JSON.stringify(withWidget({ name: required("DEEP") })).replace('"DEEP"', deep), "nested too deeply"],
    [schemaOf({ resources: { 'a"\nb: c': {} } }), 'cannot have the type "shop_a\\"\\nb: c"'],
    [BOTH, "holds several providers. Name one of these with --provider:\n  registry.terraform.io/acme/depot\n"],
    [schemaOf({ resources: { tractor: { wheels: required("number") } } }), "tractor: Nothing in the spec is like it"],
  ];
  for (const [content, message] of cases) {
    project.put("old.json", content);
    const error = await project.adopt().catch((caught) => caught);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  }
  await expect(project.adopt({ schema: "nowhere.json" })).rejects.toThrow("nowhere.json does not exist.");
  await expect(project.adopt({ schema: project.dir })).rejects.toThrow("is a folder.");
  project.put("old.json", BOTH);
  await expect(project.adopt({ provider: "hop" })).rejects.toThrow("has no provider hop");
  await expect(project.adopt({ provider: "shop", version: "5" })).rejects.toThrow("--version must be three numbers");
  expect((await project.run("adopt --schema old.json --dir p --yes")).exitCode).toBe(2);
  expect(project.contents("p")).toEqual(before);

  expect((await project.adopt({ provider: "acme/shop" })).provider).toBe("registry.terraform.io/acme/shop");
});

test("UTF-16, a byte order mark and CRLF give the same project", async () => {
  const text = `\ufeff${JSON.stringify(GOOD, null, 2).replaceAll("\n", "\r\n")}\r\n`;
  const results = [];
  for (const bytes of [JSON.stringify(GOOD), Buffer.from(text), Buffer.from(text, "utf16le")]) {
    const project = await projectOf(API, OLD);
    writeFileSync(join(project.root, "old.json"), bytes);
    results.push([await project.adopt(), project.text(), project.read("p/tfsmith.lock.json")]);
  }
  expect(results.slice(1)).toEqual([results[0], results[0]]);
});

test("an attribute's name stays text", async () => {
  const name = 'x"\n  takeover: {"**": given_up}\u001b[2J';
  const project = await projectOf(API, { resources: { widget: { name: required(), [name]: optional() } } });
  const { stdout } = await project.run("adopt --schema old.json --dir p --yes");
  expect(stdout).toContain("given_up");
  expect(stdout).not.toContain("\u001b");
  expect(project.text()).not.toContain("given_up");
  await project.generate();
  await expect(project.release()).rejects.toThrow("blocks a release");
});

test("blocks, nested attributes and object types are read alike", () => {
  const inner = { attributes: { port: required("number") } };
  const widget = {
    a: block({ port: required("number") }, { max_items: 1, min_items: 1 }),
    b: { nested_type: { nesting_mode: "set", ...inner }, optional: true },
    c: computed(["map", ["object", { port: "number" }]]),
  };
  const [{ attributes }] = parseOldProvider(JSON.stringify(withWidget(widget)), "old.json").resources;
  const port = (role) => [{ name: "port", type: ["number"], role }];
  expect(attributes.slice(0, 3)).toMatchObject([
    { type: ["list", "object"], role: "required", isBlock: true, isOne: true, attributes: port("required") },
    { type: ["set", "object"], role: "optional", isBlock: false, attributes: port("required") },
    { type: ["map", "object"], role: "output", attributes: port("output") },
  ]);
});
