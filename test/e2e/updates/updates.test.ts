// Fields that are changed in place by calls other than the object's own update.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  buildProvider,
  type FakeApi,
  type Fields,
  generateProject,
  type Handler,
  type Json,
  type Provider,
  Refusal,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../../support/index.js";
import { SPEC } from "./spec.js";

const HOOK = `package provider

import (
	"context"
	"errors"

	"MODULE/internal/runtime/hook"
	"MODULE/internal/runtime/transport"
	"MODULE/internal/runtime/value"
)

func init() {
	Hooks.On("machine", hook.Resource{Request: func(_ context.Context, request *transport.Request) error {
		request.Header.Set("X-Hooked", "yes")
		return nil
	}})
	Hooks.On("machine", hook.Resource{Calls: map[string]hook.Around{
		"POST /machines/{id}/resize":             whileOff,
		"POST /machines/{id}/change_protection":  whileOff,
		"POST /machines/{id}/attach_to_network":  whileOff,
		"POST /machines/{id}/actions#enable_ipv6": whileOff,
	}})
}

// whileOff leaves alone a machine that does not show its power.
func whileOff(ctx context.Context, step *hook.Step, next func() error) error {
	if step.State["power"] != "on" {
		return next()
	}
	power := func(action string) error {
		_, err := step.Client.Do(ctx, transport.Request{Method: "POST", Path: "/machines/" + value.Text(step.State["id"]) + "/" + action})
		return err
	}
	if err := power("stop"); err != nil {
		return err
	}
	return errors.Join(next(), power("start"))
}
`;
const MODULE = "example.com/terraform-provider-yard";
const config = {
  provider: { module: MODULE },
  resources: {
    pump: { fields: { well: { on_change: "refuse" } } },
    machine: {
      retry_statuses: [423],
      status: { field: "power", pending: ["stopping", "starting"] },
      field_updates: {
        "POST /machines/{id}/actions#rename": { headers: { "X-Notify": "no" } },
        "POST /machines/{id}/resize": { retry_statuses: [418] },
        "POST /machines/{id}/upgrade": { status: { field: "firmware", pending: ["flashing"], failed: ["bricked"] } },
        "POST /machines/{id}/change_protection": { status: { field: "firmware", pending: ["locking"] }, timeout: "3s" },
      },
      fields: {
        networks: {
          list_update: [
            { operation: "POST /machines/{id}/attach_to_network", retry_statuses: [418] },
            {
              operation: "POST /machines/{id}/detach_from_network",
              status: { field: "firmware", pending: ["flashing"] },
            },
          ],
        },
      },
    },
  },
};

let provider: Provider;
let server: FakeApi;
/** What each task does once it has been polled. */
let tasks: (() => string)[] = [];
/** The changes that the machine goes through by itself, one with each read. */
let stages: Fields[] = [];
let tank: Fields = {};
const onTank =
  (change: (given: Json) => Fields): Handler =>
  ({ body, query }) => {
    const given = body ?? query;
    if (given.name !== tank.name) throw new Refusal(404, "no such tank");
    return { body: Object.assign(tank, change(given)) };
  };
const machine = () => server.objects("machine").one();
const sets =
  (change: (body: Json) => Fields): Handler =>
  ({ body }) => {
    Object.assign(machine(), change(body));
    return {};
  };
const passes = (field: string, pending: string, settled: string) =>
  sets(() => {
    stages = [{ [field]: pending }, { [field]: settled }];
    return {};
  });
const ACTIONS: Record<string, (body: Json) => Fields> = {
  rename: ({ params }) => ({ name: params.name }),
  enable_backups: () => ({ backups: true }),
  disable_backups: () => ({ backups: false }),
  enable_ipv6: () => ({ ipv6: true }),
};
const item = (name: string, update: string) => ({
  name,
  create: `POST /${name}s`,
  read: `GET /${name}s/{id}`,
  update: `${update} /${name}s/{id}`,
  delete: `DELETE /${name}s/{id}`,
});

beforeAll(async () => {
  const files = { "internal/provider/machine_hooks.go": HOOK.replaceAll("MODULE", MODULE) };
  provider = await buildProvider({ name: "yard", spec: SPEC, config, files });
  server = await startFakeApi({
    objects: [
      {
        ...item("machine", "PATCH"),
        list: "GET /machines",
        keyType: "number",
        hidden: ["password"],
        defaults: { backups: false, ipv6: false, protection: { delete: false, rebuild: false } },
      },
      { ...item("label", "PATCH"), updateStyle: "json-patch" },
      item("badge", "PUT"),
      item("disk", "PUT"),
      item("pump", "PUT"),
    ],
    routes: {
      "PATCH /machines/{id}": ({ body }, next) => (body.id === machine().id ? next() : { status: 400 }),
      "GET /machines/{id}": (_, next) => {
        if (stages.length > 0) Object.assign(machine(), stages.shift());
        return next();
      },
      "POST /machines/{id}/stop": passes("power", "stopping", "off"),
      "POST /machines/{id}/start": passes("power", "starting", "on"),
      "POST /machines/{id}/attach_to_network": sets(({ network }) => ({ networks: [...machine().networks, network] })),
      "POST /machines/{id}/detach_from_network": sets(({ network }) => {
        stages = [{ firmware: "flashing" }, { firmware: "flashing" }, { firmware: "ready" }];
        return { networks: machine().networks.filter((one: number) => one !== network) };
      }),
      "POST /machines/{id}/resize": ({ body }) => {
        if ((machine().power ?? "off") !== "off") throw new Refusal(422, "it is not off");
        if (body.new_size === machine().plan) throw new Refusal(422, "it has that size");
        const finish = () => {
          if (body.new_size === "sold-out") return "error";
          machine().plan = body.new_size;
          return "success";
        };
        return { status: 201, body: { task: { id: tasks.push(finish), status: "running" } } };
      },
      "POST /CreateTank": ({ body }) => {
        tank = body;
        return { body };
      },
      "POST /GetTank": onTank(() => ({})),
      "POST /SetTankSize": onTank(({ size }) => ({ size })),
      "POST /RenameTank": onTank(({ new_name }) => ({ name: new_name })),
      "POST /ChangeTankGrade": onTank(({ new_grade }) => ({ grade: new_grade })),
      "GET /tasks/{id}": ({ params }) => ({
        body: { task: { id: Number(params.id), status: tasks[Number(params.id) - 1]?.() } },
      }),
      "POST /disks/{id}/resize": ({ body }) => {
        server.objects("disk").one().size = body.size;
        return {};
      },
      "POST /machines/{id}/upgrade": sets(({ version }) => {
        stages = [{ firmware: "flashing" }, { firmware: version === "faulty" ? "bricked" : "ready" }];
        return { version };
      }),
      "POST /machines/{id}/change_protection": sets((protection) => ({ protection })),
      "POST /machines/{id}/attach": sets(({ pool_id }) => {
        if (machine().pool_id) throw new Refusal(422, "it is in a pool already");
        return { pool_id };
      }),
      "POST /machines/{id}/detach": sets(() => ({ pool_id: null })),
      "PUT /machines/{id}/password": sets(({ value }) => ({ password: value })),
      "GET /machines/{id}/window": () => ({ body: machine().window ?? {} }),
      "PUT /machines/{id}/window": ({ body }) => ({ body: Object.assign(machine(), { window: body }).window }),
      "POST /machines/{id}/actions": sets((body) => (ACTIONS[body.type] as (body: Json) => Fields)(body)),
    },
  });
});
beforeEach(() => {
  server.reset();
  tasks = [];
  stages = [];
});
afterAll(() => server?.close());

function hcl(values: Fields = {}): string {
  const all = Object.entries({ name: "web", plan: "small", region: "north", ...values });
  return `resource "yard_machine" "it" {\n${all.map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`).join("")}}\n`;
}

/** A workspace in which the configuration has been applied. */
async function applied(text: string): Promise<Workspace> {
  const workspace = new Workspace("tofu", provider, { endpoint: server.url });
  await workspace.apply(text);
  server.clearRequests();
  return workspace;
}

/** The writes so far, each as the end of its path and its body. */
const sent = () =>
  server
    .requests()
    .filter(({ method }) => method !== "GET")
    .map(({ path, body }) => [path.split("/")[3] ?? "", body]);

test("each field goes to its own call in that call's form, and the machine stays", async () => {
  const workspace = await applied(hcl({ password: "first-word", pool_id: 4, version: "1" }));
  const window = { day: "sunday", hour: 3 };
  const values = { name: "shop", note: "a", plan: "large", pool_id: 5, backups: true, password: "second-word", window };
  const { actions } = await workspace.apply(hcl({ ...values, version: "2", upgrade_when: "now" }));
  expect(actions).toEqual({ "yard_machine.it": "update" });
  expect(sent()).toEqual([
    ["", { id: 1, note: "a" }],
    ["detach", undefined],
    ["actions", { type: "enable_backups" }],
    ["attach", { pool_id: 5 }],
    ["actions", { type: "rename", params: { name: "shop" } }],
    ["password", { value: "second-word" }],
    ["resize", { new_size: "large", grow_disk: false, region: "north" }],
    ["upgrade", { version: "2", when: "now" }],
    ["window", window],
  ]);
  expect(machine()).toMatchObject(values);
  expect(server.requests().every(({ headers }) => headers["x-hooked"] === "yes")).toBe(true);
  const notified = server.requests().filter(({ headers }) => headers["x-notify"]);
  expect(notified.map(({ body }) => body.type)).toEqual(["rename"]);
  await workspace.expectEmptyPlan();
});

test("what only a call can set is set after the create, and is undone when it is removed", async () => {
  const workspace = await applied(hcl({ protection: { delete: true }, pool_id: 4, backups: true }));
  expect(machine().protection).toEqual({ delete: true, rebuild: false });
  await workspace.apply(hcl({ backups: false }));
  expect(sent()).toEqual([
    ["actions", { type: "disable_backups" }],
    ["detach", undefined],
    ["change_protection", { delete: false, rebuild: false }],
  ]);
  await workspace.expectEmptyPlan();
});

test("a call's setting sends nothing by itself, and one with no default has to be set", async () => {
  const workspace = await applied(hcl({ version: "1" }));
  await workspace.apply(hcl({ version: "1", grow_disk: true }));
  const { errors } = await workspace.plan(hcl({ version: "2", grow_disk: true }), { fails: true });
  expect(errors[0].text).toContain("upgrade_when must be set in order to change version");
  expect(sent()).toEqual([]);
  server.inject("POST /machines/{id}/resize", { status: 423 });
  await workspace.apply(hcl({ version: "1", grow_disk: true, plan: "large" }));
  const resize = ["resize", { new_size: "large", grow_disk: true, region: "north" }];
  expect(sent()).toEqual([resize, resize]);
});

test("an image, a region and a flag that nothing switches back replace the machine", async () => {
  const workspace = await applied(hcl({ image: "oak", ipv6: false }));
  expect((await workspace.apply(hcl({ image: "oak", ipv6: true }))).actions).toEqual({ "yard_machine.it": "update" });
  const plan = await workspace.plan(hcl({ image: "elm", ipv6: false, region: "south" }));
  expect(plan.replacePaths["yard_machine.it"]?.toSorted()).toEqual(["image", "ipv6", "region"]);
});

test("after a step fails, state has what the earlier ones did, and the next apply does only the rest", async () => {
  const workspace = await applied(hcl({ password: "first-word" }));
  const values = { name: "shop", password: "second-word", window: { day: "monday", hour: 1 } };
  const { errors } = await workspace.apply(hcl({ ...values, plan: "sold-out" }), { fails: true });
  expect(errors).toHaveLength(1);
  expect(workspace.state("yard_machine.it")).toMatchObject({ ...values, plan: "small", window: null });
  server.clearRequests();
  await workspace.apply(hcl({ ...values, plan: "large" }));
  expect(sent().map(([call]) => call)).toEqual(["resize", "window"]);
  await workspace.expectEmptyPlan();
});

describe("the settings of one call", () => {
  const calls = () => sent().map(([call]) => call);

  test("repeat that call, and no other", async () => {
    const workspace = await applied(hcl({ networks: [1] }));
    for (const call of ["resize", "attach_to_network", "detach_from_network"])
      server.inject(`POST /machines/{id}/${call}`, { status: 418 });
    await workspace.apply(hcl({ plan: "large", networks: [2] }), { fails: true });
    expect(calls()).toEqual(["resize", "resize", "attach_to_network", "attach_to_network", "detach_from_network"]);
    expect(workspace.state("yard_machine.it")).toMatchObject({ plan: "large", networks: [1, 2] });
  });

  test("wait on its own status before the next call, and fail on it", async () => {
    const workspace = await applied(hcl({ version: "1", networks: [1] }));
    await workspace.apply(hcl({ version: "1", networks: [] }));
    expect(stages).toEqual([]);
    server.clearRequests();
    const next = { version: "faulty", upgrade_when: "now", networks: [2] };
    const { errors } = await workspace.apply(hcl(next), { fails: true });
    expect(errors[0].text).toContain('firmware is "bricked"');
    expect(calls()).toEqual(["upgrade"]);
  });

  test("limit its time, which leaves its hook the time to start the machine again", async () => {
    const workspace = await applied(hcl());
    Object.assign(machine(), { power: "on", firmware: "locking" });
    const { errors } = await workspace.apply(hcl({ note: "a", protection: { delete: true } }), { fails: true });
    expect(errors[0].text).toContain("change_protection did not end within its own timeout of 3s");
    expect(calls()).toEqual(["", "stop", "change_protection", "start"]);
    expect(workspace.state("yard_machine.it").note).toBe("a");
  });

  test("are kept by a release, explained, and compared", async () => {
    const dir = await generateProject({ name: "yard", spec: SPEC, config });
    await tfsmith(["release", "--dir", dir]);
    const diff = async () => JSON.parse((await tfsmith(["diff", "--dir", dir, "--json"])).stdout);
    expect(await diff()).toMatchObject({ changes: [], improvements: [] });
    expect((await tfsmith(["explain", "machine", "--dir", dir])).stdout).toContain("bricked");

    const file = join(dir, "tfsmith.yaml");
    writeFileSync(file, readFileSync(file, "utf8").replaceAll("418", "425"));
    const { changes, improvements } = await diff();
    const repeated = /(\w+)` now tries again after the status 425, instead of 418/;
    expect(changes.map(({ text }: Json) => repeated.exec(text)?.[1]).sort()).toEqual(["attach_to_network", "resize"]);
    expect(improvements).toEqual([]);
  });

  test("include a hook, which runs around that call and no other", async () => {
    const workspace = await applied(hcl({ networks: [] }));
    machine().power = "on";
    await workspace.apply(hcl({ name: "shop", plan: "large", ipv6: true, networks: [1, 2] }));
    const off = (call: string) => ["stop", call, "start"];
    const attach = off("attach_to_network");
    expect(calls()).toEqual([...off("actions"), "actions", ...off("resize"), ...attach, ...attach]);
    expect(machine()).toMatchObject({ plan: "large", power: "on" });
    await workspace.expectEmptyPlan();
  });

  test("include a hook that has the key of a machine which was only just made", async () => {
    stages = [{ power: "on" }];
    await new Workspace("terraform", provider, { endpoint: server.url }).apply(hcl({ protection: { delete: true } }));
    expect(calls()).toEqual(["", "stop", "change_protection", "start"]);
  });
});

test("a reference that was undone and not made anew is empty in state", async () => {
  const workspace = await applied(hcl({ pool_id: 4 }));
  server.inject("POST /machines/{id}/attach", { status: 400 });
  await workspace.apply(hcl({ pool_id: 5 }), { fails: true });
  expect(workspace.state("yard_machine.it").pool_id).toBeNull();
  server.clearRequests();
  await workspace.apply(undefined, { args: ["-refresh=false"] });
  expect(sent()).toEqual([["attach", { pool_id: 5 }]]);
});

test("a flag that is never read is not switched to its default, and an imported object may have it already", async () => {
  const workspace = await applied(hcl());
  await workspace.apply(hcl({ public: true }));
  expect(sent()).toEqual([]);
  const other = workspace.fresh().write(hcl({ public: true }));
  await other.import("yard_machine.it", "1");
  server.inject("POST /machines/{id}/enable_public", { status: 409 });
  const { warnings } = await other.apply();
  expect(warnings[0].text).toContain("object has it already");
  await other.expectEmptyPlan();
});

test("a field that is a resource too is left to that resource while the machine does not set it", async () => {
  const window = 'resource "yard_machine_window" "it" {\nmachine_id = yard_machine.it.id\nday = "friday"\nhour = 2\n}';
  const workspace = await applied(hcl() + window);
  await workspace.apply(hcl({ plan: "large" }) + window);
  expect(sent().map(([call]) => call)).toEqual(["resize"]);
  expect(machine().window).toEqual({ day: "friday", hour: 2 });
  await workspace.expectEmptyPlan();
});

test("a PUT that only shares the object's schema repeats the size, and the resize changes it", async () => {
  const disk = (title: string, size: number) => `resource "yard_disk" "it" {\ntitle = "${title}"\nsize = ${size}\n}`;
  const workspace = await applied(disk("a", 10));
  await workspace.apply(disk("b", 20));
  await workspace.apply(disk("b", 30));
  expect(sent()).toEqual([
    ["", { id: "disk-1", title: "b", size: 10 }],
    ["resize", { size: 20 }],
    ["resize", { size: 30 }],
  ]);
});

test.each(["terraform", "tofu"])(
  "a change that only a doubted call could make destroys nothing unasked on %s",
  async (cli) => {
    const pump = (speed: number, zone = "a") => `resource "yard_pump" "it" {\nspeed = ${speed}\nzone = "${zone}"\n}`;
    const workspace = new Workspace(cli, provider, { endpoint: server.url });
    await workspace.apply(pump(1));
    const { errors } = await workspace.apply(pump(2), { fails: true });
    expect(errors[0].text).toMatch(/change to speed in place.*terraform taint yard_pump/s);
    expect(server.objects("pump").one().speed).toBe(1);
    expect((await workspace.plan(pump(2, "b"))).actions).toEqual({ "yard_pump.it": "replace" });
    await workspace.write(pump(2)).run(["taint", "yard_pump.it"]);
    await workspace.apply();
    expect(server.objects("pump").one()).toMatchObject({ id: "pump-2", speed: 2 });
  },
);

test("a setting refuses a change that would otherwise replace", async () => {
  const pump = (well: string) => `resource "yard_pump" "it" {\nwell = "${well}"\n}`;
  const { errors } = await (await applied(pump("north"))).plan(pump("south"), { fails: true });
  expect(errors[0].text).toMatch(/change to well/);
});

test("RPC calls change a tank by its key, in their body or their query, and its rename comes last", async () => {
  const values = (name: string, size: number, grade: string) =>
    `resource "yard_tank" "it" {\nname = "${name}"\nsize = ${size}\ngrade = "${grade}"\n}`;
  const workspace = await applied(values("old", 1, "a"));
  expect((await workspace.apply(values("new", 2, "b & c"))).actions).toEqual({ "yard_tank.it": "update" });
  const writes = server.requests().filter(({ path }) => path !== "/GetTank");
  expect(writes.map(({ path, query, body }) => [path, query, body])).toEqual([
    ["/ChangeTankGrade", { name: "old", new_grade: "b & c", drain: "false" }, undefined],
    ["/SetTankSize", {}, { name: "old", size: 2 }],
    ["/RenameTank", {}, { name: "old", new_name: "new" }],
  ]);
  await workspace.expectEmptyPlan();
});

test("a JSON Patch and an untyped update change the fields that the object is made with", async () => {
  const both = (text: string) =>
    ["label", "badge"].map((type) => `resource "yard_${type}" "it" {\ntext = "${text}"\ncolor = "red"\n}\n`).join("");
  const workspace = await applied(both("old"));
  const { actions } = await workspace.apply(both("new"));
  expect(actions).toEqual({ "yard_badge.it": "update", "yard_label.it": "update" });
  expect(server.requests("PATCH /labels/{id}")[0].body).toEqual([{ op: "replace", path: "/text", value: "new" }]);
  expect(server.requests("PUT /badges/{id}")[0].body).toMatchObject({ text: "new", color: "red" });
});

test("the generated tests make these calls on the mock", async () => {
  const { all, exitCode } = await tfsmith(["verify", "--dir", provider.dir]);
  expect(exitCode, all).toBe(0);
});
