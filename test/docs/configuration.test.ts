// The examples of docs/configuration.md, and the settings that docs/recipes.md offers in tables, do what the pages say.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { collection, document, find, integer, list, modelOf, object, operation, string } from "../model/specs.js";
import { codeBlocks } from "../support/markdown.js";

const inputs = {
  name: string,
  region: string,
  password: string,
  maxSpeed: integer,
  rules: list(object({ port: integer })),
};
const read = object({ id: string, slug: string, created_at: string, ...inputs });
const named = object({ name: string });
const plain = { create: named, read: object({ id: string, name: string }) };
const paths = {
  ...collection("/widgets", { create: object(inputs), update: object(inputs), read }),
  ...collection("/legacy-widgets", plain),
  ...collection("/servers", plain),
};
paths["/widgets/{id}"].put = operation(named, read);

function example(holding: string) {
  const found = codeBlocks("configuration.md").filter(({ text }) => text.includes(holding));
  expect(found).toHaveLength(1);
  return parse(found[0].text);
}
const resourcesWith = (holding: string) => modelOf(document(paths), example(holding)).resources;
const widgetWith = (holding: string) => resourcesWith(holding).find(({ key }) => key === "widget");

test("the first example is a whole file", () => {
  expect(modelOf(document(paths), example("version: 1")).name).toBe("acme");
});

test("resources are renamed, left out and chosen", () => {
  expect(resourcesWith("gadget").map(({ name }) => name)).toEqual(["gadget", "server"]);
  expect(widgetWith("gadget")).toMatchObject({ operations: { update: "PUT /widgets/{id}" }, onDestroy: "Forget" });
  expect(resourcesWith("only:").map(({ name }) => name)).toEqual(["server", "widget"]);
});

test("fields are named by their paths, or by patterns", () => {
  const widget = widgetWith("name: speed_limit");
  expect(find(widget, "speed_limit").wire).toEqual(["maxSpeed"]);
  expect(find(widget, "rules.port")).toMatchObject({ min: 1, max: 65535 });
  expect(find(widget, "created_at")).toBeDefined();
  expect(find(widgetWith("**.password"), "created_at")).toBeUndefined();
});

test("an extension is a setting", () => {
  const { Widget } = example("x-tfsmith-").components.schemas;
  const schema = object({ name: string, ...Widget.properties });
  const spec = document(collection("/widgets", { create: schema, update: schema, read }));
  expect([...find(modelOf(spec).resources[0], "region").is]).toContain("Immutable");
  expect([...find(modelOf(spec).resources[0], "password").is]).toContain("NeverRead");
});

test("steps take a key, envelopes and a query", () => {
  const wrapped = collection("/widgets", {
    create: object({ widget: named }),
    created: read,
    read: object({ data: read }),
  });
  const [widget] = modelOf(document(wrapped), example("key: slug")).resources;
  expect(widget.keys).toEqual(["slug"]);
  expect(JSON.stringify(widget.delete)).toContain('"force"');
});

const logins = [...readFileSync("docs/recipes.md", "utf8").matchAll(/^\| .* \| `(\{ type: .*\})` \| `(\w+)`.* \|$/gm)];

test("the recipes' table of logins names the argument that each entry gives", () => {
  expect(logins).toHaveLength(5);
  for (const [, entry, argument] of logins) {
    const [scheme] = modelOf(document(paths), { provider: { auth: [parse(entry)] } }).auth;
    expect(scheme.setting ?? { Basic: "username", OAuth2: "client_id" }[scheme.kind]).toBe(argument);
  }
});
