import { expect } from "vitest";
import { exact } from "../../support/index.js";
import { boolean, type Case, integer, list, map, number, object, output, string } from "../cases/case.js";

export const SCALARS: Case[] = [
  {
    name: "stamp",
    title: "a required const is always sent, and is no attribute",
    fields: { apiKind: { const: "v1" }, label: string, box: object({ level: { const: 2 }, text: string }, ["level"]) },
    required: ["apiKind"],
    changes: [
      { hcl: 'label = "a"', stored: { apiKind: "v1", label: "a" } },
      { hcl: 'label = "b"\nbox = { text = "t" }', stored: { apiKind: "v1", label: "b", box: { level: 2, text: "t" } } },
    ],
    schema: { api_kind: undefined },
  },
  {
    name: "preset",
    title: "defaults are the server's, are sent if required, and come back on removal",
    fields: { ttl: { ...integer, default: 60 }, mode: { ...string, default: "auto" } },
    required: ["mode"],
    row: { defaults: { ttl: 60 }, required: ["mode"] },
    changes: [
      {
        hcl: "",
        state: { ttl: 60, mode: "auto" },
        check: ({ writes }) => expect(writes[0].body).toEqual({ mode: "auto" }),
      },
      { hcl: 'ttl = 0\nmode = "manual"', stored: { ttl: 0, mode: "manual" } },
      { hcl: "", stored: { ttl: 60, mode: "auto" } },
    ],
    docs: ["Defaults to `60`."],
  },
  {
    name: "vault",
    title: "readOnly is never sent, and writeOnly is never read, and sent only when it changes",
    fields: { label: string, madeBy: output(string), seedText: { ...string, writeOnly: true } },
    row: { generated: () => ({ madeBy: "server" }), hidden: ["seedText"], updateStyle: "merge" },
    changes: [
      { hcl: 'seed_text = "one"', state: { made_by: "server", seed_text: "one" } },
      { hcl: 'seed_text = "two"', check: ({ writes }) => expect(writes[0].body).toEqual({ seedText: "two" }) },
      {
        hcl: 'seed_text = "two"\nlabel = "a"',
        stored: { label: "a", madeBy: "server", seedText: "two" },
        check: ({ writes }) => expect(writes[0].body).toEqual({ label: "a" }),
      },
    ],
    importUpdates: true,
    refused: [['made_by = "me"', /read-only|unconfigurable/i]],
  },
  {
    name: "relic",
    title: "a deprecated field warns and works",
    fields: { old: { ...string, deprecated: true }, label: string },
    changes: [
      { hcl: 'label = "a"', stored: { label: "a" } },
      { hcl: 'label = "a"\nold = "x"', stored: { label: "a", old: "x" }, warning: /deprecated/ },
    ],
    schema: { old: { deprecated: true } },
  },
  {
    name: "calendar",
    title: "times are RFC 3339, whatever they are on the wire",
    fields: {
      starts: { ...string, format: "date-time" },
      local: { ...string, format: "date-time", example: "2020-01-01T00:00:00" },
      ends: { ...integer, description: "Seconds since the Unix epoch." },
      fires: { ...integer, description: "A Unix timestamp in milliseconds." },
      seen: output({ ...string, format: "date-time" }),
    },
    row: {
      generated: () => ({ seen: "2020-05-06T07:08:09" }),
      rewrite: (stored) => ({ ...stored, starts: new Date(stored.starts).toISOString() }),
    },
    changes: [
      {
        hcl: ["starts", "local", "ends", "fires"].map((name) => `${name} = "2030-01-01T02:00:00+02:00"`).join("\n"),
        stored: {
          starts: "2030-01-01T00:00:00.000Z",
          local: "2030-01-01T00:00:00",
          ends: 1893456000,
          fires: 1893456000000,
          seen: "2020-05-06T07:08:09",
        },
        state: { ends: "2030-01-01T02:00:00+02:00", seen: "2020-05-06T07:08:09Z" },
      },
      {
        hcl: 'starts = "2031-01-01T00:00:00.000Z"\nlocal = "2031-01-01T00:00:00Z"\nends = "1970-01-01T00:01:00Z"\nfires = "1970-01-01T00:00:01.5Z"',
        stored: {
          starts: "2031-01-01T00:00:00.000Z",
          local: "2031-01-01T00:00:00",
          ends: 60,
          fires: 1500,
          seen: "2020-05-06T07:08:09",
        },
      },
    ],
    refused: [['ends = "tomorrow"', /RFC 3339/]],
  },
  {
    name: "ledger",
    title: "numbers stay exact",
    fields: { big: { ...integer, format: "int64" }, rate: number, quoted: { ...string, format: "int64" } },
    changes: [
      {
        hcl: "big = 9223372036854775807\nrate = 0.1\nquoted = 9007199254740993",
        stored: { big: exact("9223372036854775807"), rate: 0.1, quoted: "9007199254740993" },
      },
      {
        hcl: "big = 9223372036854775806\nrate = 1.00000000000000000001\nquoted = -1",
        stored: { big: exact("9223372036854775806"), rate: exact("1.00000000000000000001"), quoted: "-1" },
      },
    ],
    refused: [["big = 1.5", /whole number/]],
  },
  {
    name: "fence",
    title: "patterns, lengths and ranges check the configuration, and never a response",
    fields: {
      slug: { ...string, pattern: "^[a-z]+$" },
      motto: { ...string, minLength: 2, maxLength: 3 },
      port: { ...integer, minimum: 1, maximum: 10 },
      ratio: { ...number, exclusiveMinimum: 0, exclusiveMaximum: 1 },
      codes: list({ ...string, maxLength: 1 }, { minItems: 1, maxItems: 2 }),
      peek: { ...string, pattern: "^(?!no)" },
    },
    row: { defaults: { slug: "NOT A SLUG" } },
    changes: [
      {
        hcl: 'motto = "äöü"\nport = 10\nratio = 0.5\ncodes = ["a"]\npeek = "no"',
        stored: { slug: "NOT A SLUG", motto: "äöü", port: 10, ratio: 0.5, codes: ["a"], peek: "no" },
        state: { slug: "NOT A SLUG" },
      },
      {
        hcl: 'slug = "ok"\nmotto = "ab"\nport = 1\nratio = 0.5\ncodes = ["a", "b"]\npeek = "no"',
        state: { slug: "ok" },
      },
    ],
    refused: [
      ['slug = "A"', /must match the pattern \^\[a-z\]\+\$/],
      ['motto = "a"', /at least 2 characters/],
      ['motto = "abcd"', /at most 3 characters/],
      ["port = 0", /at least 1/],
      ["port = 11", /at most 10/],
      ["ratio = 0", /more than 0/],
      ["ratio = 1", /less than 1/],
      ["codes = []", /at least 1 element/],
      ['codes = ["a", "b", "c"]', /at most 2 elements/],
      ['codes = ["ab"]', /codes\[0\] must be at most 1 character/],
    ],
  },
  {
    name: "palette",
    title: "a value outside an enum warns and is sent",
    fields: { color: { ...string, enum: ["red", "blue"] }, levels: list({ ...integer, enum: [1, 2] }) },
    changes: [
      { hcl: 'color = "red"\nlevels = [1]', stored: { color: "red", levels: [1] } },
      {
        hcl: 'color = "teal"\nlevels = [2]',
        stored: { color: "teal", levels: [2] },
        warning: /known values: red, blue/,
      },
    ],
    warned: [["levels = [3]", /levels\[0\].*known values: 1, 2/]],
  },
  {
    name: "locker",
    title: "secrets are sensitive by format and by name",
    fields: {
      pin: { ...string, format: "password" },
      clientSecret: string,
      tokenUrl: string,
      useToken: boolean,
      logins: list(object({ user: string, password: string })),
      phrases: map({ ...string, format: "password" }),
      hints: list({ ...string, format: "password" }),
    },
    changes: [
      {
        hcl: 'pin = "p1"\nclient_secret = "s1"\nlogins = [{ user = "u", password = "w1" }]',
        stored: { pin: "p1", clientSecret: "s1", logins: [{ user: "u", password: "w1" }] },
      },
      {
        hcl: 'pin = "p2"\nclient_secret = "s2"\nlogins = [{ user = "u", password = "w2" }]',
        stored: { pin: "p2", clientSecret: "s2", logins: [{ user: "u", password: "w2" }] },
        planned: { after_sensitive: { pin: true, client_secret: true, logins: [{ password: true }] } },
      },
    ],
    schema: {
      token_url: { sensitive: false },
      use_token: { sensitive: false },
      phrases: { sensitive: true },
      hints: { sensitive: true },
    },
  },
];
