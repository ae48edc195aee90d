// Each option of a field, on an API whose spec needs it.
import { expect } from "vitest";
import {
  boolean,
  type Case,
  integer,
  list,
  map,
  object,
  operation,
  output,
  parameter,
  ref,
  string,
} from "../cases/case.js";

const sent =
  (body) =>
  ({ writes }) =>
    expect(writes.at(-1).body).toEqual(body);

export const FIELD_OPTIONS: Case[] = [
  {
    name: "label",
    title: "name, description, type, exclude, sensitive and deprecated",
    fields: { txt: string, port: string, junk: string, pin: string, old: string, doc: object({ a: integer }) },
    settings: {
      fields: {
        txt: { name: "text", description: "What it says." },
        port: { type: "integer" },
        doc: { type: "json" },
        junk: { exclude: true },
        pin: { sensitive: true },
        old: { deprecated: "Write text instead." },
      },
    },
    changes: [{ hcl: 'text = "a"\nport = 80\ndoc = "{ \\"a\\": 1 }"', stored: { txt: "a", port: 80, doc: { a: 1 } } }],
    warned: [['old = "x"', /Write text instead/]],
    schema: { junk: undefined, txt: undefined, pin: { sensitive: true } },
    docs: ["What it says."],
  },
  {
    name: "role",
    title: "required, output, immutable and never_read",
    fields: { title: string, state: string, zone: string, seed: string },
    row: { generated: () => ({ state: "ready" }), present: (one) => ({ ...one, seed: "scrambled" }) },
    settings: {
      fields: {
        title: { required: true },
        state: { output: true },
        zone: { immutable: true },
        seed: { never_read: true },
      },
    },
    changes: [
      { hcl: 'title = "a"\nzone = "east"\nseed = "s"', state: { state: "ready", seed: "s" } },
      { hcl: 'title = "a"\nzone = "west"\nseed = "s"', action: "replace" },
    ],
    importUpdates: true,
    refused: [["", /"title" is required/]],
    schema: { state: { computed: true, optional: false } },
  },
  {
    name: "upload",
    title: "url_only",
    fields: { title: string },
    paths(collection) {
      collection.post.parameters = [parameter("notify", "query")];
      return undefined;
    },
    settings: { fields: { notify: { url_only: true } } },
    changes: [
      {
        hcl: 'title = "a"\nnotify = "ops"',
        stored: { title: "a" },
        check: ({ writes }) => expect(writes[0].query).toEqual({ notify: "ops" }),
      },
    ],
    importUpdates: true,
  },
  {
    name: "alias",
    title: "read_as and update_as",
    create: object({ target: string }),
    update: object({ change: object({ to: string }), reason: string }),
    read: object({ id: output(string), resolved: object({ host: string }) }),
    row: { rewrite: ({ id, target, change }) => ({ id, resolved: { host: change?.to ?? target } }) },
    settings: { fields: { target: { read_as: "resolved.host", update_as: "change.to" }, change: { exclude: true } } },
    changes: [{ hcl: 'target = "a"' }, { hcl: 'target = "b"', stored: { resolved: { host: "b" } } }],
  },
  {
    name: "ticket",
    title: "expand, volatile and changes_with",
    fields: {
      title: string,
      body: string,
      author: output(ref("Person")),
      stamp: output(string),
      digest: output(string),
    },
    schemas: { Person: object({ id: string, name: string, a: string, b: string, c: string, city: string }) },
    paths: () => ({ "/people/{id}": { parameters: [parameter("id")], get: operation(undefined, ref("Person")) } }),
    row: {
      generated: () => ({ author: { id: "p", city: "Oslo" } }),
      rewrite: (one) => ({ ...one, stamp: one.title + one.body, digest: `of ${one.body}` }),
    },
    settings: { fields: { author: { expand: true }, stamp: { volatile: true }, digest: { changes_with: ["body"] } } },
    changes: [
      { hcl: 'title = "a"\nbody = "x"', state: { author: { city: "Oslo" } } },
      { hcl: 'title = "b"\nbody = "x"', planned: { after: { digest: "of x" }, after_unknown: { stamp: true } } },
      { hcl: 'title = "b"\nbody = "y"', planned: { after_unknown: { digest: true } }, state: { digest: "of y" } },
    ],
  },
  {
    name: "queue",
    title: "default, constant, send_empty and only_if_configured",
    fields: { size: integer, api: string, tags: list(string), note: string, legacy: string },
    row: { defaults: { legacy: "filled in" } },
    settings: {
      fields: {
        size: { default: 10 },
        api: { constant: "v2" },
        tags: { send_empty: true },
        note: { send_empty: false },
        legacy: { only_if_configured: true },
      },
    },
    changes: [
      { hcl: 'size = 1\nnote = ""', check: sent({ size: 1, api: "v2", tags: [] }) },
      { hcl: "", check: sent({ size: 10, api: "v2", tags: [] }) },
    ],
  },
  {
    name: "playlist",
    title: "collection and key",
    fields: {
      songs: list(string),
      moods: list(string),
      slots: list(object({ at: string, song: string, ref: output(string) })),
    },
    row: { rewrite: (one) => ({ ...one, slots: one.slots.map((slot) => ({ ...slot, ref: slot.at })) }) },
    settings: { fields: { songs: { collection: "ordered" }, moods: { collection: "set" }, slots: { key: "at" } } },
    changes: [
      { hcl: 'songs = ["a", "b"]\nmoods = ["x", "y"]\nslots = [{ at = "noon", song = "a" }]' },
      { hcl: 'songs = ["a", "b"]\nmoods = ["y", "x"]\nslots = [{ at = "noon", song = "a" }]', action: "none" },
      {
        hcl: 'songs = ["a", "b"]\nmoods = ["y", "x"]\nslots = [{ at = "dawn" }, { at = "noon" }]',
        drift: (stored) => stored.songs.reverse(),
        stored: {
          songs: ["a", "b"],
          moods: ["x", "y"],
          slots: [
            { at: "dawn", ref: "dawn" },
            { at: "noon", ref: "noon" },
          ],
        },
        planned: { before: { songs: ["b", "a"] } },
      },
    ],
    schema: { moods: { type: ["set", "string"] } },
  },
  {
    name: "fleet",
    title: "keyed_by, flatten, invert and time_format",
    fields: {
      pools: map(object({ size: integer })),
      spec: object({ image: string }),
      disabled: boolean,
      until: integer,
    },
    settings: {
      fields: {
        pools: { keyed_by: "pool" },
        spec: { flatten: true },
        disabled: { invert: true },
        until: { time_format: "epoch_seconds" },
      },
    },
    changes: [
      {
        hcl: 'pools = [{ pool = "web", size = 2 }]\nimage = "i"\nenabled = true\nuntil = "1970-01-01T00:01:00Z"',
        stored: { pools: { web: { size: 2 } }, spec: { image: "i" }, disabled: false, until: 60 },
      },
    ],
  },
  {
    name: "zone",
    title: "compare",
    fields: { owner: string, origin: string, policy: string },
    settings: {
      fields: { owner: { compare: "case" }, origin: { compare: "trailing_dot" }, policy: { compare: "json" } },
    },
    changes: [
      { hcl: 'owner = "Ann"\norigin = "a.test."\npolicy = "[1,2]"' },
      { hcl: 'owner = "ANN"\norigin = "a.test"\npolicy = "[1, 2]"', action: "none" },
      {
        hcl: 'owner = "Bob"\norigin = "a.test"\npolicy = "[1, 2]"',
        stored: { owner: "Bob", origin: "a.test.", policy: "[1,2]" },
      },
    ],
    importUpdates: false,
  },
  {
    name: "port",
    title: "enum, strict_enum, pattern, min and max",
    fields: { scheme: string, mode: string, host: string, number: integer },
    settings: {
      fields: {
        scheme: { enum: ["tcp", "udp"], strict_enum: true },
        mode: { enum: ["open"] },
        host: { pattern: "^[a-z]+$" },
        number: { min: 1, max: 9 },
      },
    },
    changes: [{ hcl: 'scheme = "tcp"\nmode = "open"\nhost = "a"\nnumber = 9' }],
    refused: [
      ['scheme = "ftp"', /must be one of: tcp, udp/],
      ['host = "A"', /must match/],
      ["number = 0", /at least 1/],
      ["number = 10", /at most 9/],
    ],
    warned: [['mode = "shut"', /not one of the known values/]],
  },
  {
    name: "login",
    title: "conflicts, exactly_one_of, at_least_one_of and required_with",
    fields: Object.fromEntries([..."abcdefgh"].map((name) => [name, string])),
    settings: {
      fields: {
        a: { exactly_one_of: ["b"] },
        c: { at_least_one_of: ["d"] },
        e: { conflicts: ["f"] },
        g: { required_with: ["h"] },
      },
    },
    changes: [{ hcl: 'a = "1"\nc = "1"\nd = "1"\ne = "1"\ng = "1"\nh = "1"' }],
    refused: [
      ['a = "1"\nb = "1"\nc = "1"', /exactly one of: a, b/],
      ['a = "1"', /at least one of: c, d/],
      ['a = "1"\nc = "1"\ne = "1"\nf = "1"', /cannot be set together with f/],
      ['a = "1"\nc = "1"\ng = "1"', /needs h to be set/],
    ],
  },
  {
    name: "member",
    title: "create_option, stated and inferred",
    create: object({ title: string, greet: boolean, send_invite: boolean }),
    update: object({ title: string }),
    read: object({ id: output(string), title: string }),
    settings: { fields: { greet: { create_option: true } } },
    changes: [
      { hcl: 'title = "a"\ngreet = true', check: sent({ title: "a", greet: true }) },
      {
        hcl: 'title = "a"\ngreet = false\nsend_invite = true',
        state: { greet: false, send_invite: true },
        check: ({ writes }) => expect(writes).toEqual([]),
      },
    ],
    importUpdates: true,
    docs: ["sends nothing, and replaces nothing"],
  },
  {
    name: "relay",
    title: "rewritten and cleared_if_omitted",
    fields: { title: string, filter: string, pin: { ...string, writeOnly: true } },
    row: { rewrite: (one) => ({ ...one, filter: "compiled" }), present: ({ pin: _pin, ...one }) => one },
    settings: { fields: { filter: { rewritten: true }, pin: { cleared_if_omitted: true } } },
    changes: [
      { hcl: 'title = "a"\nfilter = "size > 1"\npin = "1234"', state: { filter: "size > 1" } },
      {
        hcl: 'title = "b"\nfilter = "size > 1"\npin = "1234"',
        stored: { title: "b", filter: "compiled", pin: "1234" },
      },
    ],
    importUpdates: true,
  },
  {
    name: "mixer",
    title: "server_keys, on a map and against the rule, beside a free-form value that has it by the rule",
    fields: { tags: map(string), options: map(string), settings: map(true) },
    settings: { fields: { tags: { server_keys: true }, options: { server_keys: false } } },
    changes: [
      { hcl: 'tags = { a = "1" }\noptions = { a = "1" }\nsettings = { gain = 2, mono = true }' },
      {
        hcl: 'tags = { a = "1" }\noptions = { a = "1" }\nsettings = { gain = 2, mono = true }',
        drift: (stored) => {
          stored.tags.by = "api";
          stored.settings.revision = 7;
        },
        action: "none",
      },
      {
        hcl: 'tags = { a = "1" }\noptions = { a = "1" }\nsettings = { gain = 2, mono = true }',
        drift: (stored) => Object.assign(stored.options, { by: "hand" }),
      },
      {
        hcl: 'tags = { b = "2" }\noptions = { a = "1" }\nsettings = { gain = 3 }',
        stored: { tags: { b: "2", by: "api" }, options: { a: "1" }, settings: { gain: 3, revision: 7 } },
      },
    ],
  },
  {
    name: "crew",
    title: "output on a key, and read_as through a list or for an output",
    create: object({ title: string, people: list(string) }),
    read: object({
      id: output(string),
      title: string,
      seats: list(object({ login: string, row: integer })),
      captain: output(string),
    }),
    row: {
      rewrite: ({ id, people }) => ({ id, seats: people.map((login, row) => ({ login, row })) }),
    },
    settings: {
      fields: { id: { output: false }, people: { read_as: "seats.login" }, captain: { read_as: "seats.0.login" } },
    },
    changes: [
      {
        hcl: 'id = "red"\npeople = ["ann"]',
        state: { id: "red", captain: "ann" },
        check: sent({ id: "red", people: ["ann"] }),
      },
      {
        hcl: 'id = "red"\npeople = ["ann"]',
        drift: (stored) => stored.seats.push({ login: "eve", row: 1 }),
        planned: { before: { people: ["ann", "eve"] } },
        stored: { seats: [{ login: "ann", row: 0 }] },
      },
    ],
  },
  {
    name: "machine",
    title: "update",
    fields: { title: string, size: string },
    paths: () => ({
      "/machines/{id}/resize": { parameters: [parameter("id")], post: operation(object({ size: string })) },
    }),
    row: { update: ["PUT /machines/{id}", "POST /machines/{id}/resize"], updateStyle: "merge" },
    settings: { fields: { size: { update: "POST /machines/{id}/resize" } } },
    changes: [
      { hcl: 'title = "a"\nsize = "s"' },
      {
        hcl: 'title = "b"\nsize = "l"',
        check: ({ writes }) => expect(writes.map(({ body }) => body)).toEqual([{ title: "b" }, { size: "l" }]),
      },
    ],
  },
];
