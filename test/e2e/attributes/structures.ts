import { expect } from "vitest";
import { boolean, type Case, integer, list, map, number, object, output, ref, string } from "../cases/case.js";

export const STRUCTURES: Case[] = [
  {
    name: "nest",
    title: "nested objects, with outputs and server defaults inside",
    fields: {
      outer: object({
        label: string,
        inner: object({ size: integer, mode: string, serialNo: output(string) }, ["size"]),
      }),
    },
    row: {
      rewrite: (stored) => {
        if (stored.outer?.inner) stored.outer.inner = { mode: "auto", ...stored.outer.inner, serialNo: "s1" };
        return stored;
      },
    },
    changes: [
      {
        hcl: 'outer = { label = "a", inner = { size = 1 } }',
        stored: { outer: { label: "a", inner: { size: 1, mode: "auto", serialNo: "s1" } } },
        state: { outer: { inner: { mode: "auto", serial_no: "s1" } } },
      },
      {
        hcl: 'outer = { label = "b", inner = { size = 2 } }',
        stored: { outer: { label: "b", inner: { size: 2, mode: "auto", serialNo: "s1" } } },
        check: ({ writes }) => expect(writes[0].body.outer.inner).toEqual({ size: 2, mode: "auto" }),
      },
    ],
    refused: [["outer = { inner = {} }", /"size" is required/]],
  },
  {
    name: "roster",
    title: "a list of objects that the server sorts and numbers",
    fields: { people: list(object({ name: string, role: string, id: output(string) }, ["name"])) },
    row: {
      rewrite: ({ people, ...rest }) => ({
        ...rest,
        people: people
          .map((one) => ({ role: "guest", ...one, id: `id-${one.name}` }))
          .sort((a, b) => a.name.localeCompare(b.name)),
      }),
    },
    changes: [
      {
        hcl: 'people = [{ name = "z", role = "admin" }, { name = "m" }]',
        state: {
          people: [
            { name: "z", role: "admin", id: "id-z" },
            { name: "m", role: "guest", id: "id-m" },
          ],
        },
      },
      {
        hcl: 'people = [{ name = "a" }, { name = "z", role = "admin" }]',
        stored: {
          people: [
            { name: "a", role: "guest", id: "id-a" },
            { name: "z", role: "admin", id: "id-z" },
          ],
        },
      },
    ],
  },
  {
    name: "basket",
    title: "lists and sets of scalars, emptied",
    fields: { words: list(string), ports: list(integer, { uniqueItems: true }), steps: list(string) },
    changes: [
      {
        hcl: 'words = ["b", "a", "b"]\nports = [443, 80]\nsteps = ["one", "two"]',
        stored: { words: ["b", "a", "b"], ports: [80, 443], steps: ["one", "two"] },
      },
      {
        hcl: 'words = ["b", "a", "b"]\nports = [443, 80]\nsteps = ["one", "two"]',
        drift: (stored) => stored.steps.reverse(),
        stored: { words: ["b", "a", "b"], ports: [80, 443], steps: ["one", "two"] },
      },
      { hcl: "words = []\nports = []\nsteps = []", stored: { words: [], ports: [], steps: [] } },
    ],
    schema: { words: { type: ["list", "string"] }, ports: { type: ["set", "number"] } },
  },
  {
    name: "atlas",
    title: "typed maps, whose keys are kept as they are",
    fields: {
      labels: map(string),
      weights: map(number),
      groups: map(list(string)),
      pools: map(object({ maxSize: integer, spot: boolean })),
    },
    changes: [
      {
        hcl: `labels = { "a/b.C" = "1", camelKey = "" }
              weights = { x = 0.1 }
              groups = { g = ["a"] }
              pools = { Blue = { max_size = 1 }, green = { spot = true } }`,
        stored: {
          labels: { "a/b.C": "1", camelKey: "" },
          weights: { x: 0.1 },
          groups: { g: ["a"] },
          pools: { Blue: { maxSize: 1 }, green: { spot: true } },
        },
      },
      {
        hcl: 'labels = { "a/b.C" = "2" }\nweights = {}\ngroups = { h = [] }\npools = { Blue = { max_size = 2 } }',
        stored: { labels: { "a/b.C": "2" }, weights: {}, groups: { h: [] }, pools: { Blue: { maxSize: 2 } } },
      },
    ],
    // An import leaves labels null.
    importUpdates: true,
  },
  {
    name: "grid",
    title: "lists of lists, of numbers and of objects",
    fields: { cells: list(list(integer)), panels: list(list(object({ panelTitle: string, width: integer }))) },
    changes: [
      {
        hcl: 'cells = [[2, 1], [], [3]]\npanels = [[{ panel_title = "a", width = 1 }]]',
        stored: { cells: [[2, 1], [], [3]], panels: [[{ panelTitle: "a", width: 1 }]] },
      },
      {
        hcl: 'cells = [[1, 2]]\npanels = [[{ panel_title = "a", width = null }], [{ panel_title = "b", width = 2 }]]',
        stored: { cells: [[1, 2]], panels: [[{ panelTitle: "a" }], [{ panelTitle: "b", width: 2 }]] },
      },
    ],
  },
  {
    name: "hybrid",
    title: "allOf, at the root and in a field",
    schemas: { Named: object({ label: string }, ["label"]), Sized: object({ size: integer }) },
    create: { allOf: [ref("Named"), object({ box: { allOf: [ref("Named"), ref("Sized")] } })] },
    read: { allOf: [ref("Named"), object({ id: string, box: { allOf: [ref("Named"), ref("Sized")] } })] },
    changes: [
      { hcl: 'label = "a"\nbox = { label = "b", size = 1 }', stored: { label: "a", box: { label: "b", size: 1 } } },
      { hcl: 'label = "c"\nbox = { label = "d", size = 0 }', stored: { label: "c", box: { label: "d", size: 0 } } },
    ],
    refused: [["", /"label" is required/]],
  },
  {
    name: "latecomer",
    title: "a field that only the update takes is set straight after the create",
    create: object({ label: string }),
    update: object({ label: string, archived: boolean }),
    read: object({ id: string, label: string, archived: boolean }),
    row: { updateOnly: ["archived"], defaults: { archived: false } },
    changes: [
      {
        hcl: 'label = "a"\narchived = true',
        stored: { label: "a", archived: true },
        check: ({ writes }) =>
          expect(writes.map(({ body }) => body)).toEqual([{ label: "a" }, { label: "a", archived: true }]),
      },
      { hcl: 'label = "a"\narchived = false', stored: { label: "a", archived: false } },
    ],
  },
  {
    name: "foundation",
    title: "a nested field that only the create takes replaces the object",
    create: object({ disk: object({ kind: string, size: integer }) }),
    update: object({ disk: object({ size: integer }) }),
    read: object({ id: string, disk: object({ kind: string, size: integer }) }),
    row: { createOnly: ["disk.kind"] },
    changes: [
      { hcl: 'disk = { kind = "hdd", size = 1 }', stored: { disk: { kind: "hdd", size: 1 } } },
      { hcl: 'disk = { kind = "hdd", size = 2 }', stored: { disk: { kind: "hdd", size: 2 } } },
      { hcl: 'disk = { kind = "ssd", size = 2 }', action: "replace", stored: { disk: { kind: "ssd", size: 2 } } },
    ],
  },
];
