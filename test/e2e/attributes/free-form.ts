import { exact } from "../../support/index.js";
import { type Case, list, map, object, ref, string } from "../cases/case.js";

export const FREE_FORM: Case[] = [
  {
    name: "blob",
    title: "a dynamic value with nulls, tuples and exact numbers inside",
    fields: { data: { type: "object" }, anything: {} },
    changes: [
      {
        hcl: 'data = { a = null, mixed = [1, "two", null, { x = [] }], empty = {}, big = 9007199254740993 }\nanything = "s"',
        stored: {
          data: { a: null, mixed: [1, "two", null, { x: [] }], empty: {}, big: exact("9007199254740993") },
          anything: "s",
        },
      },
      { hcl: "data = { a = 1.5 }\nanything = [true, 2]", stored: { data: { a: 1.5 }, anything: [true, 2] } },
      {
        hcl: "data = { a = 1.5 }\nanything = [true, 2]",
        drift: (stored) => Object.assign(stored, { data: { a: "other" } }),
        stored: { data: { a: 1.5 }, anything: [true, 2] },
      },
    ],
    schema: { data: { type: "dynamic" }, anything: { type: "dynamic" } },
  },
  {
    name: "parcel",
    title: "a dynamic value given as Terraform's maps, lists and sets",
    fields: { box: object({ data: { type: "object" } }) },
    changes: [
      {
        hcl: 'box = { data = tomap({ a = tolist(["x"]), b = tolist([]) }) }',
        stored: { box: { data: { a: ["x"], b: [] } } },
      },
      {
        hcl: 'box = { data = { s = toset(["b", "a"]), m = tomap({ k = 1 }), n = tostring(null) } }',
        stored: { box: { data: { s: ["a", "b"], m: { k: 1 }, n: null } } },
      },
    ],
  },
  {
    name: "dashboard",
    title: "JSON strings inside collections, compared by meaning",
    fields: { tiles: list(object({ name: string, options: { type: "object" } })) },
    changes: [
      {
        hcl: 'tiles = [{ name = "t", options = "{ \\"z\\": 1.0,  \\"a\\": [null, {}] }" }]',
        stored: { tiles: [{ name: "t", options: { a: [null, {}], z: 1 } }] },
      },
      {
        hcl: 'tiles = [{ name = "t", options = jsonencode({ a = [null, {}], z = 1 }) }]',
        action: "none",
      },
      {
        hcl: 'tiles = [{ name = "t", options = jsonencode({ z = "<&>", a = null }) }]',
        stored: { tiles: [{ name: "t", options: { a: null, z: "<&>" } }] },
      },
    ],
    refused: [['tiles = [{ options = "{" }]', /tiles\[0\].options must be JSON/]],
  },
  {
    name: "bag",
    title: "a list of any values, and a map of unlike unions inside a list",
    fields: { values: list({}), rows: list(object({ cells: map({ oneOf: [string, list(string)] }) })) },
    changes: [
      {
        hcl: 'values = [jsonencode("a"), jsonencode({ b = 1 })]\nrows = [{ cells = jsonencode({ k = ["v"] }) }]',
        stored: { values: ["a", { b: 1 }], rows: [{ cells: { k: ["v"] } }] },
      },
      {
        hcl: 'values = [jsonencode(null), jsonencode(1)]\nrows = [{ cells = jsonencode({ k = "v" }) }]',
        stored: { values: [null, 1], rows: [{ cells: { k: "v" } }] },
      },
    ],
  },
  {
    name: "tree",
    title: "recursion is cut, by a dynamic value or a JSON string",
    schemas: { Node: object({ nodeName: string, left: ref("Node"), children: list(ref("Node")) }) },
    fields: { root: ref("Node") },
    changes: [
      {
        hcl: 'root = { node_name = "a", left = { nodeName = "b", left = { nodeName = "c" } }, children = [jsonencode({ nodeName = "d" })] }',
        stored: {
          root: { nodeName: "a", left: { nodeName: "b", left: { nodeName: "c" } }, children: [{ nodeName: "d" }] },
        },
      },
      {
        hcl: 'root = { node_name = "a", left = { nodeName = "e" }, children = [] }',
        stored: { root: { nodeName: "a", left: { nodeName: "e" }, children: [] } },
      },
    ],
  },
];
