// Each option of a resource and of its steps that shows in one object's lifecycle.
import { expect } from "vitest";
import { type Case, integer, list, object, operation, output, parameter, string } from "../cases/case.js";

const titled = { title: string };
const RETITLE = [{ hcl: 'title = "a"' }, { hcl: 'title = "b"', stored: { title: "b" } }];
const busy = () => {
  const statuses = ["hatching", "hatching"];
  return async (_, next) => {
    const { body, ...answer } = await next();
    return { ...answer, body: { ...body, phase: statuses.pop() ?? "grown" } };
  };
};

export const RESOURCE_OPTIONS: Case[] = [
  {
    name: "thingy",
    title: "name, description, notes, warnings, links, deprecated and timeouts",
    fields: titled,
    settings: {
      name: "gizmo",
      description: "A gizmo of our own.",
      notes: ["Billed by the hour."],
      warnings: ["Gets hot."],
      links: { "The guide": "https://example.com/guide" },
      deprecated: "Gizmos are going away.",
      timeouts: { create: "1m", read: "2m", update: "3m", delete: "90s", lag: "2m" },
    },
    changes: [{ hcl: 'title = "a"', warning: /Gizmos are going away/ }],
    docs: [
      "A gizmo of our own.",
      "**Note:** Billed by the hour.",
      "**Warning:** Gets hot.",
      "[The guide](https://example.com/guide)",
      ...[
        "`create` defaults to `1m`",
        "`read` defaults to `2m`",
        "`update` defaults to `3m`",
        "`delete` defaults to `90s`",
      ],
    ],
  },
  {
    name: "stone",
    title: "immutable",
    fields: titled,
    settings: { immutable: true },
    changes: [{ hcl: 'title = "a"' }, { hcl: 'title = "b"', action: "replace" }],
  },
  {
    name: "article",
    title: "key, id_format and import_formats",
    read: object({ id: output(integer), slug: output(string), title: string }),
    fields: titled,
    row: { keys: { id: "slug" } },
    settings: { key: "slug", id_format: "articles/{slug}", import_formats: ["slug:{slug}"] },
    changes: [{ hcl: 'title = "a"', state: { id: "articles/article-1" } }, { hcl: 'title = "b"' }],
    importId: ({ slug }) => `slug:${slug}`,
  },
  {
    name: "egg",
    title: "status",
    fields: { ...titled, phase: output(string) },
    routes: { "GET /eggs/{id}": busy() },
    settings: { status: { field: "phase", pending: ["hatching"], failed: ["cracked"] } },
    changes: [{ hcl: 'title = "a"', state: { phase: "grown" } }],
  },
  {
    name: "parcel",
    title: "operation, wrap, unwrap, query, headers and constants",
    create: object({ item: object(titled), dryRun: string }),
    read: object({ result: object({ id: string, ...titled }), title: string, took: integer }),
    paths: (_, item) => ({ "/parcels/{id}/v2": { parameters: item.parameters, post: item.put } }),
    row: { envelope: { request: "item", response: "result" }, update: "POST /parcels/{id}/v2" },
    settings: {
      create: {
        wrap: "item",
        unwrap: "result",
        query: { v: "2" },
        headers: { "X-Mode": "fast" },
        constants: { kind: "box" },
      },
      read: { unwrap: "result" },
      update: { operation: "POST /parcels/{id}/v2", wrap: "item", unwrap: "result" },
      delete: { query: { force: "true" } },
    },
    changes: [
      {
        hcl: 'title = "a"',
        check: ({ writes }) => expect(writes).toMatchObject([{ query: { v: "2" }, headers: { "x-mode": "fast" } }]),
      },
      { hcl: 'title = "b"', stored: { title: "b", kind: "box" } },
    ],
  },
  {
    name: "sticker",
    title: "match and parameters",
    fields: { code: string, ...titled },
    required: ["code"],
    read: object({ code: string, ...titled }),
    paths: () => ({ "/sticker-index": { get: operation(undefined, list(object({ code: string, ...titled }))) } }),
    row: { read: undefined, list: "GET /sticker-index", keys: { id: "code" } },
    settings: {
      read: { operation: "GET /sticker-index", match: ["code"] },
      update: { parameters: { id: "code" } },
      delete: { parameters: { id: "code" } },
    },
    changes: [
      { hcl: 'code = "c"\ntitle = "a"' },
      { hcl: 'code = "c"\ntitle = "b"', stored: { code: "c", title: "b" } },
    ],
    importId: ({ code }) => code,
  },
  {
    name: "topic",
    title: "mask",
    fields: { ...titled, note: string },
    row: { updateStyle: { mask: "paths" } },
    settings: { update: { mask: "query:paths" } },
    changes: [
      { hcl: 'title = "a"\nnote = "n"' },
      { hcl: 'title = "b"\nnote = "n"', check: ({ writes }) => expect(writes[0].query).toEqual({ paths: "title" }) },
    ],
  },
  {
    name: "memo",
    title: "sends",
    fields: titled,
    row: { updateStyle: "json-patch" },
    settings: { update: { sends: "json_patch" } },
    changes: RETITLE,
  },
  {
    name: "kiln",
    title: "field_updates and list",
    fields: { ...titled, heat: string, size: string },
    update: object(titled),
    paths: () => ({
      "/kilns/{id}/set-heat": { parameters: [parameter("id")], post: operation(object({ heat: string })) },
      "/kilns/{id}/resize": { parameters: [parameter("id")], post: operation(object({ size: string })) },
      "/kiln-index": { get: operation(undefined, list(object({ id: string }))) },
    }),
    row: { update: ["PUT /kilns/{id}", "POST /kilns/{id}/set-heat"], updateStyle: "merge", list: "GET /kiln-index" },
    settings: {
      list: "GET /kiln-index",
      field_updates: { "POST /kilns/{id}/set-heat": { query: { slowly: "yes" } }, "POST /kilns/{id}/resize": false },
    },
    changes: [
      { hcl: 'heat = "low"\nsize = "s"' },
      {
        hcl: 'heat = "high"\nsize = "s"',
        check: ({ writes }) => expect(writes).toMatchObject([{ query: { slowly: "yes" }, body: { heat: "high" } }]),
      },
      { hcl: 'heat = "high"\nsize = "l"', action: "replace" },
    ],
  },
  {
    name: "build",
    title: "job",
    fields: titled,
    paths: () => ({
      "/tickets-of-work/{ticket}": { parameters: [parameter("ticket")], get: operation(undefined, {}) },
    }),
    routes: {
      "POST /builds": async (_, next) => ({ body: { work: { ticket: (await next()).body.id, stage: "queued" } } }),
      "GET /tickets-of-work/{id}": ({ params }) => ({ body: { t: { stage: "built", made: { id: params.id } } } }),
    },
    settings: {
      create: {
        job: {
          at: "work",
          poll: "/tickets-of-work/{ticket}",
          unwrap: "t",
          status: "stage",
          done: ["built"],
          failed: ["broke"],
          error: "why",
          result: "made",
        },
      },
    },
    changes: [{ hcl: 'title = "a"', state: { id: "build-1" } }],
  },
];
