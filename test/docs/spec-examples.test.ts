// Each block of HCL in these pages must fit the provider that the spec before it gives, and its comments must be true.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { onChangeOf } from "../../src/explain/on-change.js";
import { fieldsAt, hiddenBy, sitesIn } from "../../src/explain/sites.js";
import { importKeysOf, isInput } from "../../src/model/tree.js";
import { modelOf } from "../model/specs.js";
import { specBefore } from "./spec-examples.js";

const PAGES = ["objects", "attributes", "api-styles", "lists", "plans", "probing", "../README"];

/** What a comment on an argument may say, and when that is true. */
const CLAIMS = {
  required: ({ attribute }) => attribute.is.has("Required"),
  optional: ({ attribute }) => attribute.is.has("Optional"),
  sensitive: (site) => hiddenBy(site) !== undefined,
  "forces replacement": (site, resource) => onChangeOf(resource, site) === "replace",
  "updated in place": (site, resource) => onChangeOf(resource, site) === "update",
  "create option": ({ attribute }) => attribute.is.has("CreateOption"),
  "order matters": ({ attribute }) => attribute.is.has("Ordered"),
  "order is ignored": ({ attribute }) => attribute.elem && !attribute.is.has("Ordered"),
};

function isTrue(claim: string, site, resource): boolean {
  const [, field] = /^(?:read from |data\.)(\S+)$/.exec(claim) ?? [];
  const [, reserved] = /^Terraform reserves "(\w+)"$/.exec(claim) ?? [];
  const place = field ?? reserved;
  if (place) return fieldsAt(site).some((one) => `${one}.`.startsWith(`${place}.`));
  return Boolean(CLAIMS[claim]?.(site, resource));
}

/** The attribute types that a value can have, by how it starts. A reference can have any. */
const TYPES: [RegExp, string[]][] = [
  [/^"/, ["String"]],
  [/^\d/, ["Integer", "Number"]],
  [/^(true|false)/, ["Bool"]],
  [/^\[/, ["List", "Set"]],
  [/^\{/, ["Object", "Map", "Dynamic"]],
];

/** The arguments under their dotted names. HCL parsers drop comments, so this goes by the layout of `terraform fmt`. */
function argumentsIn(body: string) {
  const way: string[] = [];
  return [...body.matchAll(/^( +)(\w+) += (.*?)(?: +# (.*))?$/gm)].map(([, indent, name, value, comment]) => {
    way.splice(indent.length / 2 - 1, way.length, name);
    return { name: way.join("."), value, claims: comment?.split(", ") ?? [] };
  });
}

function checkResource(resource, body: string) {
  const sites = sitesIn(resource.attributes);
  const given = argumentsIn(body);
  const names = given.map(({ name }) => name);
  for (const { name, value, claims } of given) {
    const site = sites.find((one) => one.name === name && isInput(one.attribute));
    expect(site, `${name} is an argument`).toBeDefined();
    const [, types] = TYPES.find(([start]) => start.test(value)) ?? [];
    if (types) expect(types, name).toContain(site.attribute.type);
    for (const claim of claims) expect(isTrue(claim, site, resource), `${name}: ${claim}`).toBe(true);
  }
  const required = sites.filter(
    ({ attribute, outer }) =>
      attribute.is.has("Required") && !attribute.givenAt && outer.every(({ name }) => names.includes(name)),
  );
  expect(names).toEqual(expect.arrayContaining(required.map(({ name }) => name)));

  const facts = {
    computed: resource.attributes.flatMap((one) => (one.is.has("Output") ? one.name : [])).join(", "),
    "import ID": `{${importKeysOf(resource).join("}/{")}}`,
  };
  for (const [, fact, stated] of body.matchAll(/^ +# (.*?): (.*)$/gm)) expect(stated, fact).toBe(facts[fact]);
}

function checkBlock(model, kind: string, type: string, body: string) {
  const named = (members) => members.find(({ name }) => `${model.name}_${name}` === type);
  const resource = named(model.resources);
  const names = argumentsIn(body).map(({ name }) => name);
  if (kind === "resource") {
    expect(model.resources.map(({ name }) => `${model.name}_${name}`)).toContain(type);
    checkResource(resource, body);
  } else if (kind === "provider") {
    expect(model.shared.map(({ name }) => name)).toEqual(names);
  } else {
    const needed = named(model.dataSources)?.arguments.filter(({ is }) => is.has("Required"));
    expect(resource?.read ? resource.keys : needed?.map(({ name }) => name), type).toEqual(names);
  }
}

describe.each(PAGES)("docs/%s.md", (page) => {
  const markdown = readFileSync(`docs/${page}.md`, "utf8");
  const examples = [...markdown.matchAll(/^```hcl\n(.*?)^```/gms)].map(({ 1: hcl, index }) => {
    const section = markdown.slice(0, index).split(/^#+ /m).at(-1);
    return { heading: section.split("\n")[0], section, hcl };
  });

  test.each(examples)("$heading", ({ section, hcl }) => {
    const blocks = [...hcl.matchAll(/^(resource|data|provider) "(\w+)".*? \{(?:\}|(\n.*?)^\})/gms)];
    const [name] = blocks[0][2].split("_");
    const model = modelOf(specBefore(section), { provider: { name }, reads: "related" });
    for (const [, kind, type, body = ""] of blocks) checkBlock(model, kind, type, body);
  });
});
