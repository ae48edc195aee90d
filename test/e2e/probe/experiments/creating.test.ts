import { X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { boolean, crud, documentOf, integer, list, object, string } from "../../../discover/api.js";
import { type Fields, type ObjectRow, Refusal } from "../../../support/index.js";
import { row, useLab } from "./lab.js";

const shown = (fields: object) => object({ id: integer, name: string, ...fields });
const sent = (fields: object, ...required: string[]) => object({ name: string, ...fields }, "name", ...required);
const collection = (path: string, fields = {}, ...required: string[]) =>
  crud(path, `${path.replace(/.*\/|s$/g, "")}_id`, shown(fields), sent(fields, ...required));

/** A row whose writes are refused with what `fault` gives. */
const checked = (name: string, fault: (object: Fields, farm: Fields) => string | false, status = 422): ObjectRow =>
  row(name, {
    rewrite(object, { request }) {
      const text = fault(object, farms.get(request.params.farm_id) ?? {});
      if (text) throw new Refusal(status, text);
      return object;
    },
  });
const inFarm = (one: ObjectRow): ObjectRow => ({
  ...one,
  ...Object.fromEntries(
    (["create", "list", "read", "update", "delete"] as const).map((step) => [
      step,
      String(one[step]).replace(" /", " /farms/{farm_id}/"),
    ]),
  ),
  parent: "farm",
});

const farms = new Map<string, Fields>();
const hands = new Set<unknown>();
const switches = ["barns_enabled", "fences_enabled", "pumps_enabled", "water_enabled", "delete_protection_enabled"];
const farm = Object.fromEntries(switches.map((name) => [name, boolean]));
const shed = { paint: string, lease: string, roof: string, is_public: boolean };
const chat = { ...string, pattern: "^https://hooks\\.chat\\.io/\\w+$" };
const hut = { roof_name: string };
const variant = (kind: string, field: string) =>
  sent({ kind: { ...string, enum: [kind] }, [field]: string }, "kind", field);
const pet = { oneOf: [variant("cat", "basket"), variant("dog", "leash")] };

const lab = useLab(
  documentOf({
    ...collection("/hands"),
    ...collection("/estates"),
    ...collection("/farms", farm),
    "POST /estates/{estate_id}/farms": { takes: sent(farm), gives: shown(farm), status: 201 },
    ...collection("/farms/{farm_id}/barns"),
    ...collection("/farms/{farm_id}/wells"),
    ...collection("/farms/{farm_id}/leases"),
    ...collection("/farms/{farm_id}/herds", { breed_id: string }, "breed_id"),
    "GET /farms/{farm_id}/breeds": { gives: list(object({ id: string })) },
    ...collection("/shifts", { lead: { ...string, description: "The hand in charge." } }, "lead"),
    ...collection("/plots", { soil: string }, "soil"),
    ...collection("/farms/{farm_id}/silos", { barn: string }),
    ...collection("/seals", { armored: { ...string, description: "A GPG key." } }, "armored"),
    "GET /emails": { gives: list(object({ email: string })) },
    ...collection("/doors", { badge: string }, "badge"),
    "GET /badges": { gives: list(object({ key: { ...string, format: "password" } })) },
    "GET /huts": { gives: list(shown(hut)) },
    "POST /huts": { takes: sent(hut), gives: shown(hut), status: 201 },
    "GET /huts/{id}": { gives: shown(hut) },
    "DELETE /huts/{id}": { status: 204 },
    ...collection("/alarms", { hook: chat }, "hook"),
    ...collection("/bells", { hook: chat, relay: object({ hook: chat, note: string }), tone: string }),
    ...collection("/chores", { hand_id: integer }),
    ...crud("/samples", "soil", object({ soil: string, note: string }), object({ soil: string, note: string }, "soil")),
    "GET /soils": { gives: list(object({ name: string })) },
    ...collection("/gates", { certificate: string, schedule: string, size: string }, "certificate", "schedule", "size"),
    "POST /sheds": { takes: sent(shed), gives: shown(shed), status: 201 },
    "GET /sheds/{id}": { gives: shown(shed) },
    "DELETE /sheds/{id}": { status: 204 },
    ...crud("/pets", "id", { allOf: [pet, object({ id: integer })] }, pet),
  }),
  {
    objects: [
      row("hand", { present: (object) => hands.add(object.name).add(object.id) && object }),
      row("estate"),
      row("alarm"),
      checked("bell", ({ tone }) => !tone && "hook or tone is missing"),
      {
        name: "farm",
        create: ["POST /farms", "POST /estates/{estate_id}/farms"],
        list: "GET /farms",
        read: "GET /farms/{farm_id}",
        delete: "DELETE /farms/{farm_id}",
        keyType: "number",
        generated: (_, { params }) => ({ is_leased: "estate_id" in params }),
        present: (object) => farms.set(String(object.id), object) && object,
      },
      inFarm(checked("barn", (_, { barns_enabled }) => !barns_enabled && "Barns are off here", 404)),
      inFarm(checked("well", (_, farm) => !(farm.pumps_enabled && farm.water_enabled) && "Not Found", 404)),
      inFarm(checked("lease", (_, { is_leased }) => !is_leased && "the farm is not on an estate", 409)),
      inFarm(checked("herd", ({ breed_id }, { id }) => breed_id !== `breed-of-${id}` && "no such breed")),
      checked("shift", ({ lead }) => !hands.has(lead) && "Not Found", 404),
      inFarm(checked("silo", (_, { barns_enabled }) => !barns_enabled && "barn not found", 404)),
      checked("seal", ({ armored }) => {
        const [, packets] = String(armored).split("\n\n");
        if (!packets) return "armored cannot be parsed";
        return !Buffer.from(packets, "base64").includes("<me@farm.test>") && "none of its emails is yours";
      }),
      checked("door", () => "badge not found"),
      checked("hut", ({ roof_name = "tin" }) => roof_name !== "tin" && "roof_name must be one of tin"),
      checked("chore", ({ hand_id }) => !(hand_id && hands.has(hand_id)) && "Bad Request", 400),
      checked("sample", () => "soil not found"),
      checked("plot", ({ soil }) => soil !== "loam" && "soil is not valid"),
      checked("gate", ({ certificate, schedule, size }) => {
        if (!String(certificate).startsWith("-----")) return "certificate is not valid";
        if (!/^(\S+ ){4}\S+$/.test(String(schedule))) return "schedule is not valid";
        return size !== "wide"
          ? "size must be one of wide, tall"
          : new X509Certificate(String(certificate)).ca && "it is a CA";
      }),
      checked("shed", ({ lease = "1h", roof }) =>
        roof ? "no" : !/^\d+h/.test(String(lease)) && "lease is no duration",
      ),
      checked("pet", ({ kind }) => kind !== "dog" && "This plan does not allow that", 403),
    ],
    routes: {
      "GET /emails": () => ({ body: [{ email: "me@farm.test" }] }),
      "GET /badges": () => ({ body: [{ key: "open-sesame" }] }),
      "GET /soils": () => ({ body: [{ name: "clay" }, { name: "loam" }] }),
      "GET /farms/{farm_id}/breeds": ({ params }) => ({ body: [{ id: `breed-of-${params.farm_id}` }] }),
    },
  },
  { reads: "all" },
);

test.each([
  ["a new object of the kind that a description names", "shift", { values: { lead: { $from: "hand.name" } } }],
  ["an ID that the spec calls optional", "chore", { values: { hand_id: { $from: "hand.id" } } }],
  ["an entry of a catalogue", "plot", { values: { soil: "loam" } }],
  ["an entry of a new parent's list", "farm_herd", { values: { breed_id: { $from: "data.farm_breeds.id" } } }],
  ["the switch that a refusal hints at", "farm_barn", { parents: { farm: { barns_enabled: true } } }],
  ["only the switch that a sibling needs", "farm_silo", { parents: { farm: { barns_enabled: true } } }],
  [
    "a key for the account's address",
    "seal",
    { values: { armored: { $generate: "gpg_public_key", for: "me@farm.test" } } },
  ],
  ["two switches of many", "farm_well", { parents: { farm: { pumps_enabled: true, water_enabled: true } } }],
  ["a parent from another path", "farm_lease", { parents: { farm: { estate_id: { $from: "estate.id" } } } }],
  [
    "well-known formats, and a choice that the server lists",
    "gate",
    { values: { certificate: { $generate: "certificate" }, schedule: "0 0 1 1 *", size: "wide" } },
  ],
])("a create gets through with %s", async (_, name, tests) => {
  const { reason, changes } = await lab.run(name);
  expect({ reason, changes: changes.filter((one) => one.tests) }).toEqual({ changes: [{ tests }] });
  expect(lab.fake.requests().filter(({ body }) => body?.delete_protection_enabled)).toEqual([]);
});

test("a create gets through with another variant", async () => {
  const { reason, changes } = await lab.run("pet");
  expect(reason).toBeUndefined();
  expect(JSON.stringify(changes.at(-1))).toContain("leash");
});

test("a catalogue's entry is never sent as an object's key", async () => {
  expect((await lab.run("sample")).reason).toMatch(/no create worked/);
  const keys = lab.fake.requests("POST /samples").map(({ body }) => body.soil);
  expect(new Set(keys.map((key) => key.slice(0, 5)))).toEqual(new Set(["tfacc"]));
});

test("a catalogue's secret is never sent", async () => {
  await lab.run("door");
  expect(lab.fake.requests("GET /badges")).toHaveLength(1);
  expect(lab.fake.requests().filter(({ text }) => text.includes("open-sesame"))).toEqual([]);
});

test("a real host is never sent, although a pattern allows no other", async () => {
  expect(await lab.run("alarm")).toMatchObject({ status: "skipped", reason: expect.stringContaining("alarm.hook") });
  const { status, findings } = await lab.run("bell", "extra values");
  expect([status, JSON.stringify(findings.map(({ change }) => change))]).toEqual([
    "passed",
    expect.not.stringContaining("chat.io"),
  ]);
  expect(lab.fake.requests().filter(({ text }) => text.includes("chat.io"))).toEqual([]);
});

test("extra values: the test sets the optional fields that the server takes, and no risky switch", async () => {
  const { changes } = await lab.run("shed", "extra values");
  expect(changes).toEqual([{ tests: { extras: { paint: "{prefix}b", lease: "1h0m0s" } } }]);
});

test("extra values: one that an existing object has is left alone, and the resource passes", async () => {
  await lab.fake.api("POST", "/huts", { name: "theirs", roof_name: "tin" });
  expect(await lab.run("hut", "extra values")).toMatchObject({ status: "passed", texts: [] });
  expect(lab.fake.requests("POST /huts").filter(({ body }) => body.roof_name === "tin")).toHaveLength(1);
});
