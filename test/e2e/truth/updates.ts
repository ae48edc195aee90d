// What an update sends: for removed attributes, for those that are not configured, and for those it has never heard of.
import { expect } from "vitest";
import { Refusal } from "../../support/index.js";
import { boolean, type Case, integer, list, object, output, string } from "../cases/case.js";

export const UPDATES: Case[] = [
  {
    name: "profile",
    title: "a removed attribute returns to the default, else to its earlier value, else to empty",
    fields: { theme: { ...string, default: "plain" }, locale: string, motto: string, tags: list(string) },
    row: { defaults: { locale: "en" } },
    changes: [
      { hcl: 'theme = "dark"\nmotto = "hi"\ntags = ["a"]' },
      { hcl: 'theme = "dark"\nmotto = "hi"\ntags = ["a"]\nlocale = "fr"' },
      { hcl: "", stored: { theme: "plain", locale: "en", motto: "", tags: [] } },
    ],
  },
  {
    name: "dial",
    title:
      "a removed boolean, number or enum with no known earlier value is left out of a PUT, and a secret is cleared",
    fields: { on: boolean, level: integer, mode: { enum: ["a", "b"] }, secret: string },
    changes: [
      { hcl: 'on = true\nlevel = 3\nmode = "b"\nsecret = "set-by-the-user"' },
      { hcl: "", stored: { secret: "" } },
    ],
  },
  {
    name: "panel",
    title: "a nested free-form value is cleared with null, and an object that is removed goes whole",
    fields: { layout: object({ title: string, width: integer, extra: { nullable: true } }) },
    row: { rewrite: (one) => ({ ...one, layout: { width: 80, ...one.layout } }) },
    changes: [
      {
        hcl: 'layout = { title = "t", extra = { a = 1 } }',
        stored: { layout: { title: "t", width: 80, extra: { a: 1 } } },
      },
      { hcl: 'layout = { title = "t" }', stored: { layout: { title: "t", width: 80, extra: null } } },
      { hcl: "", stored: { layout: { width: 80 } } },
    ],
  },
  {
    name: "contact",
    title: "a removal that the server refuses fails, and stays in the plan",
    fields: { email: string, label: string },
    row: {
      rewrite(one) {
        if (!one.email) throw new Refusal(422, "email cannot be empty");
        return one;
      },
    },
    changes: [
      { hcl: 'email = "a@example.com"\nlabel = "a"' },
      { hcl: 'label = "b"', error: /email cannot be empty[\s\S]*to reset email/, leaves: "update" },
      { hcl: 'email = "a@example.com"\nlabel = "c"', stored: { email: "a@example.com", label: "c" } },
    ],
  },
  {
    name: "disk",
    title: "only a field that the update lacks replaces, and removing it never does",
    create: object({ label: string, zone: string }),
    update: object({ label: string }),
    read: object({ id: output(string), label: string, zone: string }),
    row: { createOnly: ["zone"] },
    changes: [
      { hcl: 'label = "a"\nzone = "east"' },
      { hcl: 'label = "b"\nzone = "east"', stored: { label: "b", zone: "east" } },
      { hcl: 'label = "b"\nzone = "west"', action: "replace", stored: { label: "b", zone: "west" } },
      { hcl: 'label = "b"', action: "none" },
    ],
    docs: ["Changing it replaces the resource."],
  },
  {
    name: "account",
    title: "what is not configured is sent back from a fresh read, but never a mask or a null",
    fields: { label: string, note: string, password: string, expiresAt: { ...string, nullable: true } },
    row: { present: (one) => ({ ...one, password: "********", expiresAt: null }) },
    changes: [
      { hcl: 'label = "a"', check: ({ writes }) => expect(writes[0].body).toEqual({ label: "a" }) },
      {
        hcl: 'label = "b"',
        drift: (stored) => Object.assign(stored, { note: "set by hand" }),
        check: ({ writes }) => expect(writes[0].body).toEqual({ label: "b", note: "set by hand" }),
      },
    ],
  },
  {
    name: "locker",
    title: "a hidden value goes in every update where the spec says that omission clears it",
    fields: { label: string, combination: { ...string, writeOnly: true, description: "It is cleared if omitted." } },
    row: { hidden: ["combination"] },
    changes: [
      { hcl: 'label = "a"\ncombination = "left"' },
      { hcl: 'label = "b"\ncombination = "left"', stored: { label: "b", combination: "left" } },
    ],
    importUpdates: true,
  },
  {
    name: "gadget",
    title: "a field that the server has gained survives an update that overwrites the object",
    fields: { label: string, box: object({ depth: integer }) },
    changes: [
      { hcl: 'label = "a"\nbox = { depth = 1 }' },
      {
        hcl: 'label = "b"\nbox = { depth = 2 }',
        drift: (stored) => Object.assign(stored, { retention: { days: 7 }, box: { depth: 1, lid: true } }),
        stored: { label: "b", retention: { days: 7 }, box: { depth: 2, lid: true } },
      },
    ],
  },
  {
    name: "stickler",
    title: "an undeclared field is dropped from the update if the server refuses it, and no other is",
    fields: { label: string },
    row: {
      present: (one) => ({ ...one, etcetera: 1 }),
      rewrite(one) {
        if ("etcetera" in one) throw new Refusal(400, "unknown field etcetera");
        return one;
      },
    },
    changes: [
      { hcl: 'label = "a"' },
      { hcl: 'label = "b"', drift: (stored) => Object.assign(stored, { age: 3 }), stored: { label: "b", age: 3 } },
    ],
  },
  {
    name: "ignorer",
    title: "an attribute under ignore_changes is neither repaired nor undone",
    fields: { label: string, note: string },
    changes: [
      { hcl: 'label = "a"\nnote = "first"\nlifecycle { ignore_changes = [note] }' },
      {
        hcl: 'label = "b"\nnote = "first"\nlifecycle { ignore_changes = [note] }',
        drift: (stored) => Object.assign(stored, { note: "by hand" }),
        stored: { label: "b", note: "by hand" },
      },
    ],
  },
  {
    name: "oddity",
    title: "a schema with no type, a nested field called type, and equal nested names",
    create: {
      properties: {
        a: { properties: { type: string, inner: object({ func: string }) } },
        b: object({ inner: object({ range: integer }) }),
      },
    },
    read: {
      properties: {
        id: string,
        a: { properties: { type: string, inner: object({ func: string }) } },
        b: object({ inner: object({ range: integer }) }),
      },
    },
    changes: [
      {
        hcl: 'a = { type = "t", inner = { func = "f" } }\nb = { inner = { range = 1 } }',
        stored: { a: { type: "t", inner: { func: "f" } }, b: { inner: { range: 1 } } },
      },
    ],
  },
  {
    name: "ruleset",
    title: "a wide element held as JSON keeps the state small",
    fields: { entries: list(object(Object.fromEntries(Array.from({ length: 70 }, (_, i) => [`option${i}`, string])))) },
    settings: { fields: { entries: { type: "json" } } },
    changes: [
      {
        hcl: 'entries = jsonencode([{ option3 = "x" }])',
        stored: { entries: [{ option3: "x" }] },
        state: { entries: '[{"option3":"x"}]' },
      },
    ],
  },
];
