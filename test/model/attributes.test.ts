import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isValidName } from "../../src/model/spelling.js";
import {
  boolean,
  collection,
  document,
  find,
  integer,
  list,
  modelOf,
  object,
  ref,
  string,
  summary,
  widget,
} from "./specs.js";

const everywhere = (fields) => ({ create: fields, update: fields, read: fields });
const x = { x: string };

describe("the calls that have a field decide its role", () => {
  test.each([
    ["required at create", { ...everywhere(x), required: ["x"] }, "String Required"],
    ["optional and read", everywhere(x), "String Optional"],
    ["never read", { create: x, update: x }, "String Optional NeverRead"],
    ["write-only", everywhere({ x: { ...string, writeOnly: true } }), "String Optional NeverRead"],
    ["only read", { read: x }, "String Output"],
    [
      "required and read-only",
      { ...everywhere({ x: { ...string, readOnly: true } }), required: ["x"] },
      "String Output",
    ],
    ["not in the update", { create: x, update: {}, read: x }, "String Optional CreateOnly"],
    ["no update at all", { create: x, read: x }, "String Optional CreateOnly"],
    ["not in the create", { update: x, read: x }, "String Optional UpdateOnly"],
    [
      "required with a default",
      { ...everywhere({ x: { ...string, default: "a" } }), required: ["x"] },
      "String Optional SendEmpty",
    ],
    ["required with one value", { ...everywhere({ x: { const: "a" } }), required: ["x"] }, "String Constant"],
    ["nullable", everywhere({ x: { type: ["string", "null"] } }), "String Optional Nullable"],
    [
      "said to be immutable",
      everywhere({ x: { ...string, description: "A region. Cannot be changed." } }),
      "String Optional Immutable",
    ],
    [
      "immutable on a condition",
      everywhere({ x: { ...string, description: "Cannot be changed while running." } }),
      "String Optional",
    ],
  ])("%s", (_, fields, expected) => expect(summary(widget(fields), "x")).toBe(expected));

  test("a nested field is create-only where its parent is not, and never inside a list", () => {
    const [wide, narrow] = [object({ a: string, b: string }), object({ a: string })];
    const resource = widget({
      create: { kept: wide, fixed: wide, many: list(wide) },
      update: { kept: narrow, many: list(narrow) },
      read: { kept: object({ a: string, b: string, c: string }), fixed: wide, many: list(wide) },
    });
    expect(["kept.a", "kept.b", "kept.c", "fixed", "fixed.b", "many.b"].map((path) => summary(resource, path))).toEqual(
      [
        "String Optional",
        "String Optional CreateOnly",
        "String Output",
        "Object Optional CreateOnly",
        "String Optional",
        "String Optional",
      ],
    );
  });

  test("what only the create returns is kept", () => {
    const read = object({ id: string, title: string });
    const created = object({ id: string, title: string, token: string });
    const [resource] = modelOf(
      document(collection("/widgets", { create: object({ title: string }), read, created })),
    ).resources;
    expect(summary(resource, "token")).toBe("String Output NeverRead Sensitive");
  });

  test("one schema for both directions keeps the server's fields out of the inputs", () => {
    const Widget = object({
      id: integer,
      title: string,
      createdAt: string,
      updatedAt: string,
      version: integer,
      owner: object({ id: integer }),
    });
    const both = ref("Widget");
    const [resource] = modelOf(
      document(collection("/widgets", { create: both, update: both, read: both }), { Widget }),
    ).resources;
    expect(["created_at", "updated_at", "version", "owner.id"].map((path) => summary(resource, path))).toEqual([
      "String Output",
      "String Output Volatile",
      "Integer Output Volatile Echoed",
      "Integer Optional",
    ]);
    expect(find(resource, "id").is).toContain("Output");
  });
});

describe("one value under two names is one attribute", () => {
  const site = object({ id: integer, name: string });
  const described = { ...string, description: "The value of the variable" };
  test.each([
    [
      "another spelling",
      { CustomerName: string },
      { customer_name: string },
      "customer_name",
      { readAs: ["customer_name"] },
    ],
    ["a boolean's prefix", { admin: boolean }, { is_admin: boolean }, "admin", { readAs: ["is_admin"] }],
    ["a payload", { value: described }, { data: described }, "value", { readAs: ["data"] }],
    ["an id read as an object", { site: integer }, { site }, "site", { pick: ["id"] }],
    ["a suffixed id", { site_id: integer }, { site }, "site_id", { readAs: ["site"], pick: ["id"] }],
    ["a list of ids", { site_ids: list(integer) }, { sites: list(site) }, "site_ids", { elem: { pick: ["id"] } }],
    [
      "a labelled choice",
      { mode: string },
      { mode: object({ value: string, label: string }) },
      "mode",
      { pick: ["value"] },
    ],
    ["an id or an object", { site: { oneOf: [integer, site] } }, { site }, "site", { type: "Integer", pick: ["id"] }],
  ])("%s", (_, create, read, name, expected) => {
    const resource = widget({ create, update: create, read, required: Object.keys(create) });
    expect(resource.attributes.map((attribute) => attribute.name).sort()).toEqual(["id", name, "title"].sort());
    expect(find(resource, name)).toMatchObject(expected);
    expect(find(resource, name).is).not.toContain("NeverRead");
  });
});

describe("types", () => {
  test.each([
    [
      { type: "string", format: "date-time" },
      { type: "String", format: "Time" },
    ],
    [
      { type: "string", format: "int64" },
      { type: "Integer", format: "Quoted" },
    ],
    [
      { type: "integer", description: "Unix timestamp in milliseconds" },
      { type: "String", format: "EpochMillis" },
    ],
    [{ oneOf: [string, integer] }, { type: "String", format: "IntegerOrText" }],
    [{ oneOf: [string, list(string)] }, { type: "Dynamic" }],
    [{ type: "object" }, { type: "Dynamic" }],
    [list({ type: "object" }), { type: "List", elem: { type: "JSON" } }],
    [list(list(integer)), { type: "List", elem: { type: "List", elem: { type: "Integer" } } }],
    [{ ...list(string), uniqueItems: true }, { type: "Set" }],
    [
      { type: "object", additionalProperties: string },
      { type: "Map", elem: { type: "String" } },
    ],
    [list(object({ name: string, size: integer })), { key: "name" }],
    [{ type: "integer", default: "many" }, { default: undefined }],
    [{ type: "string", enum: ["a"], default: "b" }, { default: undefined }],
    [{ type: "string", pattern: "^\\u00e9+$" }, { pattern: "^\\x{00e9}+$" }],
    [{ type: "string", pattern: "^(?!a)" }, { pattern: undefined }],
  ])("%j", (schema, expected) => expect(find(widget(everywhere({ x: schema })), "x")).toMatchObject(expected));

  test("recursion is cut, said, and hidden if it holds a secret", () => {
    const schemas = { Node: object({ password: string, next: ref("Node"), all: list(ref("Node")) }) };
    const resource = widget({ ...everywhere({ node: ref("Node") }), schemas });
    expect(summary(resource, "node.next")).toBe("Dynamic Optional Sensitive");
    expect(find(resource, "node.all").elem.type).toBe("JSON");
    expect(resource.remarks).toContainEqual(expect.objectContaining({ kind: "recursion", attribute: "node.next" }));
  });

  test("a schema that fans out is cut to the budget, outputs first", () => {
    const fan = (schema) => object(Object.fromEntries([..."abcdefghij"].map((name) => [name, schema])));
    const schemas = Object.fromEntries(
      [0, 1, 2, 3, 4, 5, 6, 7].map((n) => [`L${n}`, fan(n < 7 ? ref(`L${n + 1}`) : string)]),
    );
    const input = { input: ref("L5") };
    const resource = widget({ create: input, update: input, read: { ...input, output: ref("L0") }, schemas });
    expect(summary(resource, "input.a.a.a")).toBe("String Optional");
    expect(summary(resource, "output.a.a")).toBe("Dynamic Output");
  });

  test("an output that embeds another object keeps its keys and name, unless expanded", () => {
    const Shelf = object({ id: string, name: string, a: string, b: string, c: string, d: string });
    const paths = {
      ...collection("/shelves", { create: object({ name: string }), read: ref("Shelf") }),
      ...collection("/widgets", {
        create: object({ title: string }),
        read: object({ id: string, shelf: ref("Shelf") }),
      }),
    };
    const fields = (settings) => find(modelOf(document(paths, { Shelf }), settings).resources[1], "shelf").attributes;
    expect(fields({}).map(({ name }) => name)).toEqual(["id", "name"]);
    expect(fields({ resources: { widget: { fields: { shelf: { expand: true } } } } })).toHaveLength(6);
  });
});

test("a union's shared fields are hoisted, and its variants are matched across calls", () => {
  const pet = (kind, own) => object({ kind: { const: kind }, name: string, ...own }, ["kind"]);
  const resource = widget({
    create: { pet: { oneOf: [pet("cat", { lives: integer }), pet("dog", { breed: string })] } },
    update: { pet: object({ kind: string, name: string, lives: integer }) },
    read: { pet: { oneOf: [pet("dog", { breed: string, tag: string }), pet("cat", { lives: integer })] } },
  });
  expect(find(resource, "pet").attributes.map(({ name }) => name)).toEqual(["name", "cat", "dog"]);
  expect(find(resource, "pet.cat.kind").default).toBe("cat");
  expect(
    ["cat", "cat.kind", "cat.lives", "dog.breed", "dog.tag"].map((path) => summary(resource, `pet.${path}`)),
  ).toEqual([
    "Object Optional Variant",
    "String Constant",
    "Integer Optional",
    "String Optional CreateOnly",
    "String Output",
  ]);
});

test.each([
  ["password", string, true],
  ["clientSecret", string, true],
  ["privatekey", string, true],
  ["authorization_header", string, true],
  ["pin", { ...string, format: "password" }, true],
  ["key", { ...string, description: "The Base64 encoded secret key" }, true],
  ["env", { type: "object", additionalProperties: string, description: "May hold secrets." }, true],
  ["token_url", string, false],
  ["public_key", string, false],
  ["api_key_id", string, false],
  ["must_change_password", boolean, false],
  ["max_tokens", string, false],
])("%s is sensitive: %j, %s", (name, schema, expected) => {
  const attribute = widget(everywhere({ [name]: schema })).attributes.find(({ id }) => id === name);
  expect(attribute.is.has("Sensitive")).toBe(expected);
});

test("a URI beside a password is sensitive, and an object of outputs alone is an output", () => {
  const counts = { counts: object({ all: { ...integer, readOnly: true } }) };
  const resource = widget({ create: counts, read: { ...counts, link: object({ uri: string, password: string }) } });
  expect(summary(resource, "link.uri")).toBe("String Output Sensitive");
  expect(summary(resource, "counts")).toBe("Object Output");
});

test("rules are ordered, and fields that shadow each other are sent only when configured", () => {
  const units_map = { type: "object", additionalProperties: string };
  const resource = widget(everywhere({ rules: list(string), units: list(string), units_map }));
  expect(["rules", "units", "units_map"].map((path) => summary(resource, path))).toEqual([
    "List Optional Ordered",
    "List Optional OnlyIfConfigured",
    "Map Optional OnlyIfConfigured",
  ]);
});

describe("names", () => {
  const namesOf = (resource) => Object.fromEntries(resource.attributes.map(({ id, name }) => [id, name]));

  test("reserved words and collisions are renamed and reported", () => {
    const resource = widget(
      everywhere({ count: integer, timeouts: integer, fooBar: string, foo_bar: string, "2fa": boolean }),
    );
    expect(namesOf(resource)).toMatchObject({
      count: "widget_count",
      timeouts: "widget_timeouts",
      fooBar: "foo_bar_camel_case",
      foo_bar: "foo_bar",
      "2fa": "_2fa",
    });
    expect(resource.remarks.filter(({ kind }) => kind === "renamed")).toHaveLength(3);
  });

  test.each([
    [
      ["type", "$type", "@type"],
      ["type", "type_with_dollar", "type_with_at"],
    ],
    [
      ["node_id", "nodeId", "nodeID", "node-Id", "widgetNodeId"],
      ["node_id", "node_id_camel_case", "node_upper_id"],
    ],
    [
      ["名", "色", "形"],
      ["field", "widget_field", "u8272"],
    ],
  ])("twins such as %j are told apart by what differs", (fields, some) => {
    const names = Object.values(namesOf(widget(everywhere(Object.fromEntries(fields.map((one) => [one, string]))))));
    expect(names).toEqual(expect.arrayContaining(some));
  });

  test("no spelling of a field's name gets a counter, or changes a name that was given", () => {
    const spelling = fc
      .array(fc.constantFrom(..."aaAbB_-.$@ 名"), { minLength: 1, maxLength: 3 })
      .map((all) => all.join(""));
    const check = (spellings) => {
      const fields = everywhere(Object.fromEntries(spellings.map((one) => [one, string])));
      const names = widget(fields).attributes.map(({ name }) => name);
      expect(names.filter((name) => !isValidName(name) || /_\d+$/.test(name))).toEqual([]);
      expect(new Set(names).size).toBe(names.length);
      const given = { widget: { [spellings[0]]: "a_2" } };
      expect(namesOf(widget({ ...fields, given }))[spellings[0]]).toBe("a_2");
    };
    fc.assert(fc.property(fc.uniqueArray(spelling, { minLength: 12, maxLength: 30 }), check), { seed: 1, numRuns: 30 });
  });

  test("variants with the same fields are called after what those hold", () => {
    const payloads = [{ text: string }, { text: string, code: integer }, { url: string }, { size: integer }];
    const target = { oneOf: payloads.map((fields) => object({ payload: object(fields) })) };
    const names = find(widget(everywhere({ target })), "target").attributes.map(({ name }) => name);
    expect(names.slice(2)).toEqual(["with_payload_url", "with_payload_size"]);
  });

  test("variants with nothing of their own are called after their fields, unless they have a name already", () => {
    const variants = [
      ["host", "port"],
      ["host", "path"],
      ["path", "port"],
    ];
    const target = {
      oneOf: variants.map((names) => object(Object.fromEntries(names.map((name) => [name, string])), names)),
    };
    const names = (given?) =>
      find(widget({ ...everywhere({ target }), given }), "target").attributes.map(({ name }) => name);
    expect(names()).toEqual(["with_host_and_port", "with_host_and_path", "with_path_and_port"]);
    expect(names({ widget: { "target/(option_1)": "option_1" } })[0]).toBe("option_1");
  });

  test("a name that was given sticks when a rival appears", () => {
    const given = { widget: { fooBar: "foo_bar" } };
    const resource = widget({ ...everywhere({ fooBar: string, foo_bar: string }), given });
    expect(namesOf(resource)).toMatchObject({ fooBar: "foo_bar", foo_bar: "foo_bar_snake_case" });
  });
});
