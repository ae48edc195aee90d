import { describe, expect, test } from "vitest";
import { replaces } from "../../src/model/resources/gaps.js";
import { schemaSections } from "../../src/render/docs/attribute-docs.js";
import {
  boolean,
  collection,
  document,
  find,
  list,
  modelOf,
  object,
  operation,
  string,
  summary,
  widget,
} from "./specs.js";

const flag = (description) => ({ ...boolean, description });
const shop = (create, extra = {}) => {
  const read = object({ id: string, title: string });
  const paths = collection("/widgets", {
    create: object({ title: string, ...create }),
    update: object({ title: string }),
    read,
  });
  Object.assign(paths["/widgets"].post, extra);
  return document(paths);
};

function judged(source, path, settings) {
  const { resources, questions } = modelOf(source, settings);
  const attribute = find(resources[0], path);
  expect(attribute.is.has("CreateOption")).toBe(!replaces(attribute));
  return [
    replaces(attribute) ? "property" : "option",
    ...questions.map(({ recommended }) => `asked, ${recommended}`),
  ].join(", ");
}

describe("a field that only the create takes, and that is never read", () => {
  test.each([
    ["send_invite", boolean, "option"],
    ["send_activation_email", boolean, "option"],
    ["suppress_notifications", boolean, "option"],
    ["notify_members", boolean, "option"],
    ["send_updates", { enum: ["all", "none"] }, "option"],
    ["initialise", boolean, "option"],
    ["validate_only", boolean, "option"],
    ["dry_run", string, "option"],
    ["skip_validation", boolean, "option"],
    ["force", boolean, "option"],
    ["fail_if_exists", boolean, "option"],
    ["wait_for_ready", boolean, "option"],
    ["power_on_create", boolean, "option"],
    ["commit_message", string, "option"],
    ["greet", flag("Whether to send a welcome letter."), "option"],
    ["options", object({ notify: boolean, dry_run: boolean }), "option"],

    ["seed_examples", boolean, "option, asked, option"],
    ["warm", flag("Fills the cache after creation."), "option, asked, option"],
    ["reason", string, "option, asked, option"],

    ["region", string, "property"],
    ["password", string, "property"],
    ["image", string, "property"],
    ["source", string, "property"],
    ["template", string, "property"],
    ["license", string, "property"],
    ["init_script", string, "property"],
    ["notify_url", string, "property"],
    ["encrypted", boolean, "property"],
    ["force_https", boolean, "property"],
    ["skip_tls_verify", boolean, "property"],
    ["notify_on_failure", boolean, "property"],
    ["options", object({ notify: boolean, zone: string }), "property"],
  ])("%s of %j: %s", (name, schema, expected) => expect(judged(shop({ [name]: schema }), name)).toBe(expected));

  test("is a close call when it is what another option initialises the object with", () => {
    expect(judged(shop({ auto_init: boolean, license: string }), "license")).toBe("option, asked, option");
  });

  test.each([
    ["notify", { create_option: false }, "property"],
    ["notify", { immutable: true }, "property"],
    ["seed_examples", { create_option: false }, "property"],
    ["seed_examples", { create_option: true }, "option"],
    ["encrypted", { create_option: true }, "option"],
  ])("%s with %j: %s", (name, settings, expected) => {
    const config = { resources: { widget: { fields: { [name]: settings } } } };
    expect(judged(shop({ [name]: boolean }), name, config)).toBe(expected);
  });

  test("is an option by an extension too, and its page says what a change does", () => {
    const [{ attributes }] = modelOf(shop({ tidy: { ...boolean, "x-tfsmith-create_option": true } })).resources;
    const context = { owner: "the widget", link: String, embedded: () => undefined, isUnread: false };
    expect(schemaSections(attributes, context)[0].list).toMatch(/`tidy`.*sends nothing, and replaces nothing\.$/m);
    const hyphenated = shop({ tidy: { ...boolean, "x-tfsmith-create-option": true } });
    expect(() => modelOf(hyphenated)).toThrow(/x-tfsmith-create-option: unknown key.*Did you mean "create_option"/);
  });
});

test("a field that is read, updated or in a collection is no option, whatever its name", () => {
  const notify = { notify: boolean };
  const rows = { rows: list(object(notify)) };
  expect(summary(widget({ create: notify, update: {}, read: notify }), "notify")).toBe("Bool Optional CreateOnly");
  expect(summary(widget({ create: notify, update: notify }), "notify")).toBe("Bool Optional NeverRead");
  expect(summary(widget({ create: rows, update: {} }), "rows.notify")).toBe("Bool Optional NeverRead");
});

test.each([
  ["notify", true, undefined, "option"],
  ["private", true, undefined, "property"],
  ["private", false, { create_option: true }, "option"],
  ["dry_run", false, { url_only: true }, "option"],
])("the create's query parameter %s (required: %s) with %j: %s", (name, required, settings, expected) => {
  const source = shop({}, { parameters: [{ name, in: "query", required, schema: boolean }] });
  const config = settings && { resources: { widget: { fields: { [name]: settings } } } };
  expect(judged(source, name, config)).toBe(expected);
  expect(modelOf(source, config).resources[0].create[0].params).toMatchObject([{ name, from: name }]);
});

describe("a hidden input goes in every update", () => {
  const isSent = ({ description, required = [], created = [], method = "put", about, config }) => {
    const pin = { ...string, format: "password", description };
    const read = object({ id: string, title: string });
    const paths = collection("/widgets", { create: object({ title: string, pin }, created), read });
    paths["/widgets/{id}"][method] = operation(object({ title: string, pin }, required), read, { description: about });
    return find(modelOf(document(paths), config).resources[0], "pin").is.has("ClearedIfOmitted");
  };
  const refusing = { widget: { fields: { pin: { cleared_if_omitted: false } } } };
  const observed = { widget: { server: { resets: ["pin", "gone"] } } };

  test.each([
    [{}, false],
    [{ description: "If omitted, the PIN is removed." }, true],
    [{ description: "Must be sent with every update." }, true],
    [{ description: "If omitted, it is not cleared." }, false],
    [{ description: "Send null to have it removed; if omitted, it stays unchanged." }, false],
    [{ about: "Replaces the widget. Fields that are left out are reset." }, true],
    [{ about: "A missing title is reset." }, false],
    [{ required: ["pin"] }, true],
    [{ required: ["pin"], created: ["pin"] }, true],
    [{ required: ["pin"], method: "patch" }, true],
    [{ required: ["pin"], created: ["pin"], method: "patch" }, false],
    [{ config: { observed } }, true],
    [{ config: { observed, resources: refusing } }, false],
  ])("with %j: %s", (given, expected) => expect(isSent(given)).toBe(expected));
});

test.each([
  ["May be given at creation, and must not be sent by the server.", undefined, true],
  ["The seed. It is never returned.", undefined, true],
  ["Write-only.", undefined, true],
  ["Write-only.", { never_read: false }, false],
  ["Grants write-only access.", undefined, false],
  ["Not returned if it is empty.", undefined, false],
])("a field of the read that is described as %j, with %j, takes any answer: %s", (description, seed, expected) => {
  const fields = { seed: { ...string, description } };
  const made = widget({ create: fields, update: fields, read: fields, fields: seed && { seed } });
  expect(summary(made, "seed")).toBe(expected ? "String Optional Rewritten" : "String Optional");
});
