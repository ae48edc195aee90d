import { describe, expect, test } from "vitest";
import { otherValues } from "../../src/examples/others.js";
import { withHarmlessHosts, withReservedHosts } from "../../src/examples/reserved.js";
import type { Attribute } from "../../src/model/provider-model.js";
import { render } from "../../src/render/index.js";
import { boolean, collection, document, integer, list, modelOf, object, operation, string } from "../model/specs.js";

const filesOf = (paths, settings) =>
  new Map(render(modelOf(document(paths), settings)).map(({ path, content }) => [path, content]));
const things = (path, fields, required = []) =>
  collection(path, {
    create: object(fields, required),
    update: object(fields),
    read: object({ id: integer, ...fields }),
  });
/** A block's assignments, each on one line with single spaces. */
const linesOf = (text) => text.match(/(?<=^ +)\w+ += .*/gm)?.map((line) => line.replace(/ +/g, " "));
const teamExample = (paths, settings) => filesOf(paths, settings).get("examples/resources/shop_team/resource.tf");

test("an example sets a name and what is usual, and nothing that is risky or would lead nowhere", () => {
  const fields = { name: string, description: string, email: string, is_admin: boolean, owner_id: integer };
  expect(linesOf(teamExample(things("/teams", fields)))).toEqual([
    'name = "platform"',
    'description = "Managed by Terraform"',
    'email = "ops@example.com"',
  ]);
});

test("a body with nothing required and nothing usual is not left empty", () => {
  expect(linesOf(teamExample(things("/teams", { zork: string })))).toEqual(['zork = "storefront-zork"']);
});

test("the spec's example of the request is followed where it fits the schema", () => {
  const paths = things("/teams", { name: string, chat: string, seats: { ...integer, maximum: 9 }, motto: string });
  const value = { name: "Night shift", chat: "https://chat.vendor.io/night", seats: 50, motto: "string" };
  paths["/teams"].post.requestBody.content["application/json"].examples = { default: { value } };
  expect(linesOf(teamExample(paths))).toEqual([
    'name = "Night shift"',
    'chat = "https://chat.example.com/night"',
    "seats = 1",
  ]);
});

test("a secret comes from a variable, whatever the spec or the tests' settings have for it", () => {
  const paths = things("/teams", { name: string, password: { ...string, example: "hunter2" } }, ["password"]);
  const files = filesOf(paths, { tests: { team: { values: { password: "hunter3" } } } });
  const example = files.get("examples/resources/shop_team/resource.tf");
  expect(example).toContain('variable "team_password" {\n  type      = string\n  sensitive = true\n}');
  expect(example).toContain("password = var.team_password");
  const published = [...files].filter(([path]) => /^(docs|examples|README)/.test(path));
  expect(published.join()).not.toMatch(/hunter/);
  expect(files.get("internal/provider/team_gen_test.go")).toContain("hunter3");
});

test("the examples of a child, its data source and its import are about one object, and a test keeps its prefix", () => {
  const paths = {
    ...things("/teams", { name: string }, ["name"]),
    ...things("/teams/{team_id}/labels", { name: string }, ["name"]),
  };
  paths["/teams/{team_id}/labels"].get = {
    responses: {
      200: {
        content: { "application/json": { schema: { type: "array", items: object({ id: integer, name: string }) } } },
      },
    },
  };
  const files = filesOf(paths);
  const file = (pattern) => [...files].find(([path]) => pattern.test(path))[1];
  expect(linesOf(file(/label\/resource.tf/)).slice(1)).toEqual([
    "team_id = shop_team.example.id",
    'name = "needs-review"',
  ]);
  expect(linesOf(file(/label\/data-source.tf/)).at(-1)).toMatch(/^name = shop_\w*label\.example\.name$/);
  expect(linesOf(file(/labels\/data-source.tf/)).at(-1)).toBe("team_id = shop_team.example.id");
  expect(file(/label\/import.sh/)).toMatch(/ '\d+\/name=needs-review'$/m);
  expect(file(/label_gen_test.go/)).toMatch(/name += "\$\{local.prefix\}a"/);
});

test.each([
  ["https://user:pw@hooks.vendor.com/a.b?c=d", "https://hooks.example.com/a.b?c=d"],
  ["ann@vendor.co.uk", "ann@vendor.example.com"],
  ["*.shop.io or my-site.net.", "*.example.com or example.com."],
  ["8.8.8.8, 1.2.0.0/16, 10.0.0.0/8, 0.0.0.0/0", "203.0.113.8, 203.0.113.0/24, 10.0.0.0/8, 0.0.0.0/0"],
  ["app.example.org, README.md, v1.2.3, ubuntu-24.04", "app.example.org, README.md, v1.2.3, ubuntu-24.04"],
])("the hosts in %s are moved to reserved ones", (text, moved) => expect(withReservedHosts(text)).toBe(moved));

test.each([
  ["smtp_server", "mail.vendor.ch:25", "mail.example.com:25"],
  ["endpoint", "vendor.ai/v1", "example.com/v1"],
  ["file", "notes.txt", "notes.txt"],
  ["smtp_host", "10.1.2.3:25", "192.0.2.3:25"],
  ["gateway", "10.1.2.3", "10.1.2.3"],
])("a %s of %s is sent as %s", (field, text, sent) => expect(withHarmlessHosts(text, field)).toBe(sent));

test.each(["https://example.com", "example.com"])(
  "no value in the place of %s has a host that is not reserved",
  (held) => {
    const attribute = { name: "target", type: "String", is: new Set(), schemas: {}, attributes: [], path: ["target"] };
    expect(
      otherValues(attribute as unknown as Attribute, held).filter((one) => /example\.(?!com)/.test(String(one))),
    ).toEqual([]);
  },
);

describe("a link's parent is not made with that link", () => {
  const rule = object({ port: { ...integer, example: 443 }, protocol: string }, ["port", "protocol"]);
  const lists = { machine_ids: list(integer), rules: { ...list(rule), minItems: 1 } };
  const linked = (name) => {
    const call = operation(object({ [name]: lists[name] }, [name]));
    return { post: call, delete: call };
  };
  const fields = { name: string, ...lists };
  const files = filesOf({
    ...things("/machines", { name: string }),
    ...collection("/pools", { create: object(fields, Object.keys(fields)), read: object({ id: integer, ...fields }) }),
    "/pools/{id}/machines": linked("machine_ids"),
    "/pools/{id}/rules": linked("rules"),
  });
  const exampleOf = (type) => linesOf(files.get(`examples/resources/shop_pool_${type}/resource.tf`));

  test("as a reference", () => {
    expect(exampleOf("machine")).toContain("machine_id = shop_machine.example.id");
    expect(exampleOf("machine")).toContain("machine_ids = []");
  });

  test("as an element", () => {
    const ports = exampleOf("rule").filter((line) => line.startsWith("port"));
    expect(new Set(ports).size).toBe(2);
  });
});

test("a data source finds the example's object by its key where the chosen variant has no name", () => {
  const create = {
    oneOf: [object({ copy_of: string }, ["copy_of"]), object({ name: string, size: integer }, ["name"])],
  };
  const read = object({ id: integer, name: string });
  const paths = collection("/teams", { create, read });
  paths["/teams"].get = operation(undefined, list(read));
  const example = filesOf(paths).get("examples/data-sources/shop_team/data-source.tf");
  expect(linesOf(example).at(-1)).toBe("id = shop_team.example.id");
});

test("a parent leaves to a resource of its own the field that both can set", () => {
  const rules = object({ policy: string }, ["policy"]);
  const files = filesOf({
    ...collection("/walls", {
      create: object({ name: string, rules }, ["rules"]),
      read: object({ id: integer, rules }),
    }),
    "/walls/{id}/rules": { get: operation(undefined, rules), put: operation(rules, rules) },
  });
  expect(files.get("examples/resources/shop_wall_rules/resource.tf")).toContain("ignore_changes = [rules]");
});
