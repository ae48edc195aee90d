// Nested blocks, and the state that an SDKv2 provider has left.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { buildProvider, CLIS, type FakeApi, type Provider, startFakeApi, Workspace } from "../../support/index.js";
import { HOOK, SPEC, TABLE } from "./harbour.js";

let provider: Provider;
let api: FakeApi;
beforeAll(async () => {
  const config = readFileSync(join(import.meta.dirname, "settings.yaml"), "utf8");
  provider = await buildProvider({ name: "harbour", spec: SPEC, config, files: { "internal/provider/own.go": HOOK } });
  api = await startFakeApi(TABLE);
});
afterAll(() => api?.close());
beforeEach(() => api.reset());

const open = (cli: string) => new Workspace(cli, provider, { endpoint: api.url, env: { HARBOUR_TOKEN: "sesame" } });

const SHIP = "harbour_ship.one";
const ship = (name: string, more = "") => `resource "harbour_ship" "one" {
  name = "${name}"
  hull {
    material = "oak"
    plans    = jsonencode({ sheets = 2 })
  }
  crew { name = "ann" }
  dynamic "flags" {
    for_each = ["nl", "de"]
    content { country = flags.value }
  }
  timeouts { default = "1m" }
  ${more}
}
output "afloat" { value = harbour_ship.one.status[0].afloat }
`;

describe.each(CLIS)("blocks in %s", (cli) => {
  test("are sent as objects and lists, and those that the server fills in cause no diff and stay", async () => {
    const workspace = open(cli);
    await workspace.apply(ship("first", 'radio { call_sign = "PD1" }'));
    const stored = api.objects("ship").one();
    expect(stored).toMatchObject({ hull: { material: "oak", plans: { sheets: 2 } }, radio: { call_sign: "PD1" } });
    expect(workspace.output("afloat")).toBe(true);
    await workspace.expectEmptyPlan();

    expect((await workspace.apply(ship("second"))).actions).toEqual({ [SHIP]: "update" });
    expect(stored).toMatchObject({ name: "second", pilot: { shift: "day" }, crew: [{ cabin: { deck: 3 } }] });
    expect(stored.radio).toBeUndefined();
    expect(workspace.state(SHIP)).toMatchObject({ pilot: [], radio: null, crew: [{ cabin: [] }] });

    const imported = workspace.fresh().importBlocks({ [SHIP]: "ship-1" });
    const { actions } = await imported.plan(ship("second").replace(/timeouts.*/, ""));
    expect(actions).toEqual({ [SHIP]: "import" });
  });
});

test("a block that the server had filled in replaces the object only with another value", async () => {
  const workspace = open("tofu");
  await workspace.apply(ship("first"));
  const planned = async (licence: string) =>
    (await workspace.plan(ship("first", `pilot { licence = "${licence}" }`))).actions;
  expect(await planned("coastal")).toEqual({ [SHIP]: "update" });
  expect(await planned("ocean")).toEqual({ [SHIP]: "replace" });
});

test("Terraform knows how many of a block there may be, and what each needs", async () => {
  const broken = `${ship("one", 'hull { material = "tin" }')}
    resource "harbour_ship" "two" { name = "two" }
    ${ship("three", "radio {}")
      .replace('"one"', '"three"')
      .replace(/output.*/, "")}`;
  const { errors } = await open("terraform").plan(broken, { fails: true });
  expect(errors.map(({ summary }) => summary).sort()).toEqual([
    "Insufficient hull blocks",
    "Missing required argument",
    "Too many hull blocks",
  ]);
});

const BERTH = "harbour_berth_v1.one";
const ON_SERVER = {
  name: "north",
  depth: 12,
  power: "500m",
  tags: { password: "plain", use: "ferry" },
  labels: { team: "a", tier: "b", "added-by": "server" },
  gate_code: btoa("quince"),
  mode: 420,
  tide: { source: "gauge" },
  ropes: [{ name: "bow", length: 20, knots: ["bowline"] }],
};
/** As SDKv2 has it: zero values for what is not set, defaults, blocks as lists, and no port but in the id. */
const IN_STATE = {
  id: "east:north",
  name: "north",
  note: "",
  zone: "",
  voucher: "",
  depth: "12",
  covered: false,
  auto_init: true,
  power: "500m",
  tags: ON_SERVER.tags,
  labels: { team: "a", tier: "b" },
  gate_code: "quince",
  mode: "0644",
  tide: [{ source: "gauge" }],
  rope: [{ name: "bow", length: 20, knots: ["bowline"], colour: "" }],
  wait_for_tide: true,
  legacy_code: "B-1",
};
const BODY = `
  name      = "north"
  depth     = 12
  power     = "0.5"
  tags      = { password = "plain", use = "ferry" }
  labels    = { team = "a", tier = "b" }
  gate_code = "quince"
  mode      = "0644"
  rope {
    name  = "bow"
    knots = ["bowline"]
  }`;
const berth = (body = BODY, type = "harbour_berth_v1") => `resource "${type}" "one" {${body}\n}\n`;

function withOldState(cli: string, attributes: object = IN_STATE, version = 2, type = "harbour_berth_v1") {
  api.objects("berth").add(ON_SERVER, { port: "east" });
  const instance = {
    schema_version: version,
    attributes,
    sensitive_attributes: [[{ type: "get_attr", value: "gate_code" }]],
    private: btoa('{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":30000000000},"schema_version":"2"}'),
    ...(cli === "terraform" && { identity_schema_version: 1, identity: { id: IN_STATE.id } }),
  };
  const source = 'provider["example.com/test/harbour"]';
  const resources = [{ mode: "managed", type, name: "one", provider: source, instances: [instance] }];
  const state = { version: 4, terraform_version: "1.5.0", serial: 1, lineage: "old", resources };
  return open(cli).write(JSON.stringify(state), "terraform.tfstate");
}

describe.each(CLIS)("state of SDKv2 in %s", (cli) => {
  test("plans no change, and an edit updates just what it names", async () => {
    const workspace = withOldState(cli).write(berth());
    const first = await workspace.apply();
    expect([first.actions, first.warnings, api.writes()]).toEqual([{}, [], []]);
    expect(workspace.state(BERTH)).toMatchObject(IN_STATE);

    const edited = BODY.replace("12", "13")
      .replace(/tags .*/, "")
      .replace(', tier = "b"', "")
      .replace(/knots .*/, "");
    const { actions, warnings } = await workspace.apply(berth(edited));
    expect([actions, warnings]).toEqual([{ [BERTH]: "update" }, []]);
    expect(api.writes()).toEqual(["PUT /ports/east/berths/north"]);
    expect(api.objects("berth").one()).toEqual({
      ...ON_SERVER,
      depth: 13,
      power: "0.5",
      tags: {},
      labels: { team: "a", "added-by": "server" },
      ropes: [{ name: "bow", length: 20 }],
    });
    await workspace.expectEmptyPlan();
  });
});

describe("state of SDKv2", () => {
  test("is read under another name of the type, with no refresh, and with an empty value for a null", async () => {
    const workspace = withOldState("terraform", { ...IN_STATE, note: null }, 2, "harbour_berth");
    const config = berth(`${BODY}\nnote = ""`, "harbour_berth");
    expect((await workspace.plan(config, { args: ["-refresh=false"] })).actions).toEqual({});
  });

  test("of an older version is read if it fits, and is otherwise refused", async () => {
    await withOldState("tofu", IN_STATE, 1).write(berth()).expectEmptyPlan();
    api.reset();
    const { errors } = await withOldState("tofu", { ...IN_STATE, fathoms: 6 }, 0).plan(berth(), { fails: true });
    expect(errors[0]?.detail).toContain("has schema version 0, and does not fit version 2 in fathoms");
  });

  test("whose id leads nowhere is not taken for an object that is gone", async () => {
    const { errors } = await withOldState("tofu", { ...IN_STATE, id: "west:north" }).plan(berth(), { fails: true });
    expect(errors[0]?.detail).toContain("stays in state");
  });

  test("keeps repeated blocks that the configuration lacks, and says so", async () => {
    const { actions, warnings } = await withOldState("tofu").plan(berth(BODY.replace(/rope \{[^}]*\}/, "")));
    expect(actions).toEqual({});
    expect(warnings[0]?.detail).toContain("blocks that the configuration lacks: rope.");
  });
});

test("a new object, its data source, an import and the provider block have the old face too", async () => {
  const workspace = open("terraform");
  workspace.env.HARBOUR_TOKEN = "";
  workspace.env.HARBOUR_ENDPOINT = "http://127.0.0.1:1";
  const block = `provider "harbour" {
    host     = "${api.url}"
    insecure = false
    login { pass = "sesame" }
  }`;
  const { warnings } = await workspace.write(block, "provider.tf").apply(`${berth(`${BODY}\nwait_for_tide = true`)}
    data "harbour_mooring" "one" { name = harbour_berth_v1.one.name }
    data "harbour_forecast" "one" { region = "bay" }`);
  expect(warnings.map(({ detail }) => detail)).toContainEqual(expect.stringContaining("accepts wait_for_tide"));
  expect(api.objects("berth").one({ port: "main" })).toMatchObject({ depth: 12, mode: 420, gate_code: btoa("quince") });
  const shown = { id: "main:north", depth: "12", mode: "0644", gate_code: "quince", tide: [] };
  expect(workspace.state(BERTH)).toMatchObject(shown);
  expect(workspace.state("data.harbour_mooring.one")).toMatchObject({ ...shown, tags: ON_SERVER.tags, verbose: null });
  expect(workspace.state("data.harbour_forecast.one")).toMatchObject({ id: "weather/bay", wind: [{ knots: 4 }] });

  const other = workspace.fresh().write(block, "provider.tf");
  other.importBlocks({ [BERTH]: { id: "main:north" }, "harbour_berth.one": "main:north" });
  const { actions } = await other.plan(berth() + berth(BODY, "harbour_berth"));
  expect(Object.values(actions)).not.toContain("replace");
  expect(Object.keys(actions)).toHaveLength(2);
});
