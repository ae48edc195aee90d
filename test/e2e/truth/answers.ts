// What a server makes of the values that it is sent, and what the provider makes of that.
import { expect } from "vitest";
import { boolean, type Case, integer, list, map, object, output, string } from "../cases/case.js";

const byName = (a, b) => a.name.localeCompare(b.name);

export const ANSWERS: Case[] = [
  {
    name: "swatch",
    title: "another spelling is no diff, a change of case is one, and drift shows",
    fields: { color: string, label: string, dueAt: { ...string, format: "date-time" } },
    row: {
      rewrite: (one) => ({
        ...one,
        color: one.color.replace("#", "").toLowerCase(),
        label: one.label.trim(),
        dueAt: new Date(one.dueAt).toISOString(),
      }),
    },
    changes: [
      {
        hcl: 'color = "#FF00AA"\nlabel = "bug\\n"\ndue_at = "2030-01-02T03:00:00+02:00"',
        state: { color: "#FF00AA", label: "bug\n", due_at: "2030-01-02T03:00:00+02:00" },
      },
      {
        hcl: 'color = "#FF00AA"\nlabel = "Bug"\ndue_at = "2030-01-02T03:00:00+02:00"',
        stored: { color: "ff00aa", label: "Bug", dueAt: "2030-01-02T01:00:00.000Z" },
      },
      {
        hcl: 'color = "#FF00AA"\nlabel = "Bug"\ndue_at = "2030-01-02T03:00:00+02:00"',
        drift: (stored) => Object.assign(stored, { color: "000000" }),
        stored: { color: "ff00aa", label: "Bug", dueAt: "2030-01-02T01:00:00.000Z" },
      },
    ],
    importUpdates: true,
  },
  {
    name: "host",
    title: "a short name that comes back fully qualified is no diff, and leaves the outputs known",
    fields: { hostname: string, ttl: integer, zone: output(string) },
    row: {
      generated: () => ({ zone: "example.test" }),
      rewrite: (one) => ({ ...one, hostname: `${one.hostname.split(".")[0]}.example.test` }),
    },
    changes: [
      { hcl: 'hostname = "www"', state: { hostname: "www" } },
      { hcl: 'hostname = "www"\nttl = 5', planned: { after: { id: "host-1", zone: "example.test" } } },
    ],
    importUpdates: true,
  },
  {
    name: "hook",
    title: "elements and keys that the server adds are no diff",
    fields: { events: list(string), labels: map(string) },
    row: {
      rewrite: (one) => ({
        ...one,
        events: [...new Set(["ping", ...one.events])],
        labels: { ...one.labels, by: "api" },
      }),
    },
    changes: [
      { hcl: 'events = ["push"]\nlabels = { private = "a", team = "b" }', state: { events: ["push"] } },
      {
        hcl: 'events = ["tag"]\nlabels = { private = "c", team = "b" }',
        stored: { events: ["ping", "tag"], labels: { private: "c", team: "b", by: "api" } },
      },
    ],
    importUpdates: true,
  },
  {
    name: "firewall",
    title: "a removed element that is still there fails the update, and stays in the plan",
    fields: { allowed: list(string) },
    row: {
      rewrite: (one, { previous }) => ({
        ...one,
        allowed: [...new Set([...(previous?.allowed ?? []), ...one.allowed])],
      }),
    },
    changes: [
      { hcl: 'allowed = ["10.0.0.1", "10.0.0.2"]' },
      { hcl: 'allowed = ["10.0.0.1"]', error: /allowed has another value on the server/, leaves: "update" },
      { hcl: 'allowed = ["10.0.0.1", "10.0.0.2"]', action: "none" },
    ],
  },
  {
    name: "quota",
    title: "a value that is overruled warns at create, fails an update, and stays in the plan",
    fields: { limit: integer },
    row: { rewrite: (one) => ({ ...one, limit: Math.min(one.limit, 10) }) },
    changes: [
      { hcl: "limit = 20", warning: /limit has another value on the server[\s\S]*`rewritten: true`/, leaves: "update" },
      { hcl: "limit = 30", error: /limit has another value on the server/, leaves: "update", state: { limit: 10 } },
      { hcl: "limit = 5", stored: { limit: 5 } },
    ],
  },
  {
    name: "banner",
    title: "a string that an update ignores fails it",
    fields: { text: string },
    row: { createOnly: ["text"] },
    changes: [
      { hcl: 'text = "one"' },
      { hcl: 'text = "two"', error: /text has another value on the server/, leaves: "update" },
      { hcl: 'text = "one"', action: "none" },
    ],
  },
  {
    name: "folder",
    title: "a value that is dropped or cut short warns at create, and stays in the plan until it is put right",
    fields: { parentId: string, filter: string },
    row: { rewrite: ({ parentId: _dropped, ...one }) => ({ ...one, filter: one.filter.slice(0, 5) }) },
    changes: [
      {
        hcl: 'parent_id = "7"\nfilter = "a and b"',
        warning: /filter has another value[\s\S]*parent_id is configured, but is missing/,
        leaves: "update",
      },
      { hcl: 'filter = "a"', stored: { filter: "a" } },
    ],
  },
  {
    name: "crew",
    title: "any answer stands for a field that is said to be rewritten, and an enum in another case is no failure",
    fields: { access: { enum: ["read", "write"] }, tier: { enum: ["free", "paid"] } },
    settings: { fields: { access: { rewritten: true } } },
    row: { present: (one) => ({ ...one, access: "custom", tier: one.tier.toUpperCase() }) },
    changes: [
      { hcl: 'access = "write"\ntier = "free"', state: { access: "write", tier: "free" } },
      { hcl: 'access = "read"\ntier = "paid"', stored: { access: "read", tier: "paid" } },
    ],
    importUpdates: true,
  },
  {
    name: "toggle",
    title: "an explicit false that the answer leaves out is kept",
    fields: { beta: boolean, retries: integer, label: string },
    row: { present: (one) => Object.fromEntries(Object.entries(one).filter(([, value]) => value)) },
    changes: [
      { hcl: "beta = false\nretries = 0", stored: { beta: false, retries: 0 }, state: { beta: false, retries: 0 } },
      { hcl: 'beta = false\nretries = 0\nlabel = "a"', stored: { beta: false, retries: 0, label: "a" } },
    ],
    importUpdates: true,
  },
  {
    name: "badge",
    title: "a token that only the create returns survives reads and updates",
    fields: { label: string, token: output(string) },
    row: {
      generated: () => ({ token: "shown-once" }),
      present: (one, step) => (step === "create" ? one : { ...one, token: null }),
    },
    changes: [
      { hcl: 'label = "a"', state: { token: "shown-once" } },
      { hcl: 'label = "b"', state: { token: "shown-once" } },
    ],
  },
  {
    name: "blank",
    title: "absent is not turned into empty, and an empty value of the wrong kind is read",
    fields: { label: string, labels: { ...map(string), nullable: true }, owner: output(object({ login: string })) },
    row: { generated: () => ({ owner: { login: "ann" } }), present: (one) => ({ labels: [], ...one }) },
    changes: [
      { hcl: 'label = "a"', check: ({ writes }) => expect(writes[0].body).toEqual({ label: "a" }) },
      { hcl: 'label = "b"', planned: { after: { owner: { login: "ann" } } } },
    ],
  },
  {
    name: "legacy",
    title: "an unset field that the server fills in from its replacement causes no diff",
    fields: { size: { ...integer, deprecated: true, description: "Use `capacity`." }, capacity: integer },
    row: { rewrite: (one) => ({ ...one, size: one.size ?? one.capacity, capacity: one.size ?? one.capacity }) },
    changes: [
      { hcl: "capacity = 1", state: { size: 1 } },
      { hcl: "capacity = 2", stored: { size: 2, capacity: 2 } },
    ],
  },
  {
    name: "policy",
    title: "lists that the server sorts at every depth settle, and a reorder on the server is no change",
    fields: { groups: list(object({ name: string, members: list(object({ name: string, roles: list(string) })) })) },
    row: {
      rewrite: ({ groups, ...rest }) => ({
        ...rest,
        groups: groups.toSorted(byName).map(({ name, members }) => ({
          name,
          members: members.toSorted(byName).map((member) => ({ ...member, roles: member.roles.toSorted() })),
        })),
      }),
    },
    changes: [undefined, (stored) => stored.groups.reverse()].map((drift) => ({
      hcl: `groups = [
        { name = "z", members = [{ name = "y", roles = ["w", "r"] }, { name = "b", roles = [] }] },
        { name = "a", members = [] },
      ]`,
      drift,
      action: drift && "none",
    })),
    importUpdates: true,
  },
  {
    name: "connection",
    title: "elements are matched by name and namespace, so their outputs never swap",
    fields: { streams: list(object({ name: string, namespace: string, cursor: output(string) })) },
    row: {
      rewrite: (one) => ({
        ...one,
        streams: one.streams.map((stream) => ({ ...stream, cursor: `${stream.namespace}.${stream.name}` })).reverse(),
      }),
    },
    changes: [
      { hcl: 'streams = [{ name = "users", namespace = "a" }, { name = "users", namespace = "b" }]' },
      {
        hcl: 'streams = [{ name = "new", namespace = "a" }, { name = "users", namespace = "a" }, { name = "users", namespace = "b" }]',
        planned: { after: { streams: [{}, { cursor: "a.users" }, { cursor: "b.users" }] } },
        state: { streams: [{ cursor: "a.new" }, { cursor: "a.users" }, { cursor: "b.users" }] },
      },
    ],
    importUpdates: true,
  },
  {
    name: "router",
    title: "a reorder of rules is drift, and is put right",
    fields: { rules: list(string) },
    changes: [
      { hcl: 'rules = ["deny", "allow"]' },
      {
        hcl: 'rules = ["deny", "allow"]',
        drift: (stored) => stored.rules.reverse(),
        stored: { rules: ["deny", "allow"] },
      },
    ],
  },
  {
    name: "page",
    title: "volatile outputs are unknown in an update, and one that moves unannounced names its cure",
    fields: { text: string, modifiedOn: output(string), checksum: output(string) },
    row: { rewrite: (one) => ({ ...one, modifiedOn: `after ${one.text}`, checksum: `sum of ${one.text}` }) },
    changes: [
      { hcl: 'text = "a"' },
      {
        hcl: 'text = "b"',
        planned: { after_unknown: { modified_on: true } },
        state: { modified_on: "after b" },
        warning: /also changed checksum[\s\S]*`volatile: true`/,
      },
    ],
  },
];
