import { boolean, type Case, integer, list, object, output, ref, string } from "../cases/case.js";

const tagged = (...names) => ({
  oneOf: names.map(ref),
  discriminator: {
    propertyName: "kind",
    mapping: Object.fromEntries(names.map((name) => [name.toLowerCase(), ref(name).$ref])),
  },
});
const schemas = {
  Email: object({ kind: string, label: string, address: string }, ["kind", "address"]),
  Pager: object({ kind: string, label: string, phone: string, loud: boolean }, ["kind", "phone"]),
};
const channel = tagged("Email", "Pager");

export const UNIONS: Case[] = [
  {
    name: "notifier",
    title: "variants at the root, with the discriminator filled in",
    schemas,
    create: channel,
    read: { allOf: [object({ id: output(string) }), channel] },
    changes: [
      { hcl: 'label = "a"\nemail = { address = "x" }', stored: { kind: "email", label: "a", address: "x" } },
      { hcl: 'label = "a"\nemail = { address = "y" }', stored: { kind: "email", label: "a", address: "y" } },
      {
        hcl: 'label = "a"\npager = { phone = "1" }',
        stored: { kind: "pager", label: "a", phone: "1" },
        state: { email: null },
      },
    ],
    refused: [
      ['label = "a"', /exactly one of: email, pager/],
      ['email = { address = "x" }\npager = { phone = "1" }', /exactly one of: email, pager/],
    ],
    schema: { kind: undefined },
  },
  {
    name: "alarm",
    title: "nested variants, switched here and on the server",
    fields: { target: channel },
    changes: [
      {
        hcl: 'target = { pager = { phone = "1", loud = true } }',
        stored: { target: { kind: "pager", phone: "1", loud: true } },
      },
      { hcl: 'target = { email = { address = "x" } }', stored: { target: { kind: "email", address: "x" } } },
      {
        hcl: 'target = { email = { address = "x" } }',
        drift: (stored) => Object.assign(stored, { target: { kind: "pager", phone: "2" } }),
        stored: { target: { kind: "email", address: "x" } },
      },
    ],
    refused: [["target = {}", /target needs exactly one of: email, pager/]],
  },
  {
    name: "escalation",
    title: "variants in a list",
    fields: { targets: list(channel) },
    changes: [
      {
        hcl: 'targets = [{ email = { address = "x" } }, { label = "l", pager = { phone = "1" } }]',
        stored: {
          targets: [
            { kind: "email", address: "x" },
            { kind: "pager", label: "l", phone: "1" },
          ],
        },
      },
      {
        hcl: 'targets = [{ pager = { phone = "2" } }, { email = { address = "x" } }]',
        stored: {
          targets: [
            { kind: "pager", phone: "2" },
            { kind: "email", address: "x" },
          ],
        },
      },
    ],
    refused: [['targets = [{ email = { address = "x" } }, {}]', /targets\[1\] needs exactly one of/]],
  },
  {
    name: "origin",
    title: "anyOf with no discriminator, told apart by its fields",
    schemas: {
      GitSource: object({ repository: string, branch: string }, ["repository"]),
      ImageSource: object({ image: string }, ["image"]),
    },
    fields: { from: { anyOf: [ref("GitSource"), ref("ImageSource")] } },
    changes: [
      {
        hcl: 'from = { git = { repository = "r", branch = "b" } }',
        stored: { from: { repository: "r", branch: "b" } },
      },
      { hcl: 'from = { image = { image = "i" } }', stored: { from: { image: "i" } } },
    ],
  },
  {
    name: "schedule",
    title: "variants told apart by a const, with one field of two types",
    fields: {
      when: {
        oneOf: [
          object({ type: { const: "interval" }, value: integer }, ["type", "value"]),
          object({ type: { const: "days" }, value: list(string) }, ["type", "value"]),
        ],
      },
    },
    changes: [
      { hcl: "when = { interval = { value = 5 } }", stored: { when: { type: "interval", value: 5 } } },
      { hcl: 'when = { days = { value = ["mon"] } }', stored: { when: { type: "days", value: ["mon"] } } },
    ],
  },
  {
    name: "siren",
    title: "a variant that the update cannot change replaces the object",
    create: channel,
    update: object({ label: string }),
    read: { allOf: [object({ id: output(string) }), channel] },
    row: { updateStyle: "merge" },
    changes: [
      { hcl: 'label = "a"\nemail = { address = "x" }', stored: { kind: "email", label: "a", address: "x" } },
      { hcl: 'label = "b"\nemail = { address = "x" }', stored: { kind: "email", label: "b", address: "x" } },
      {
        hcl: 'label = "b"\npager = { phone = "1" }',
        action: "replace",
        stored: { kind: "pager", label: "b", phone: "1" },
      },
    ],
  },
  {
    name: "blank",
    title: "nullable unions are plain attributes, cleared with null",
    fields: {
      note: { type: ["string", "null"] },
      size: { anyOf: [integer, { type: "null" }] },
      box: { anyOf: [object({ width: integer }), { type: "null" }] },
    },
    changes: [
      { hcl: 'note = "a"\nsize = 1\nbox = { width = 2 }', stored: { note: "a", size: 1, box: { width: 2 } } },
      { hcl: "", stored: { note: null, size: null, box: null }, state: { note: null, size: null, box: null } },
    ],
    schema: { note: { type: "string" }, size: { type: "number" } },
  },
  {
    name: "gauge",
    title: "scalar unions are strings, sent as what they spell",
    fields: { port: { oneOf: [integer, string] }, proxy: { type: ["boolean", "string"] } },
    changes: [
      { hcl: "port = 80\nproxy = true", stored: { port: 80, proxy: true } },
      { hcl: 'port = "007"\nproxy = "auto"', stored: { port: "007", proxy: "auto" } },
    ],
    schema: { port: { type: "string" } },
  },
  {
    name: "shelf",
    title: "a scalar union sends no type that it lacks",
    fields: { port: { oneOf: [integer, string] }, proxy: { type: ["boolean", "string"] } },
    changes: [
      { hcl: 'port = "true"\nproxy = "80"', stored: { port: "true", proxy: "80" } },
      { hcl: 'port = "1.5"\nproxy = false', stored: { port: "1.5", proxy: false } },
    ],
  },
];
