// Fields that are changed in place by calls other than the object's own update.
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import {
  buildProvider,
  type FakeApi,
  type Fields,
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

	"MODULE/internal/runtime/hook"
	"MODULE/internal/runtime/transport"
)

func init() {
	Hooks.On("machine", hook.Resource{Request: func(_ context.Context, request *transport.Request) error {
		request.Header.Set("X-Hooked", "yes")
		return nil
	}})
}
`;
const MODULE = "example.com/terraform-provider-yard";
const config = {
  provider: { module: MODULE },
  resources: {
    machine: {
      retry_statuses: [423],
      field_updates: { "POST /machines/{id}/actions#rename": { headers: { "X-Notify": "no" } } },
    },
  },
};

let provider: Provider;
let server: FakeApi;
/** What each task does once it has been polled. */
let tasks: (() => string)[] = [];
const machine = () => server.objects("machine").one();
const sets =
  (change: (body: Json) => Fields): Handler =>
  ({ body }) => {
    Object.assign(machine(), change(body));
    return {};
  };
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
    ],
    routes: {
      "PATCH /machines/{id}": ({ body }, next) => (body.id === machine().id ? next() : { status: 400 }),
      "POST /machines/{id}/resize": ({ body }) => {
        if (body.new_size === machine().plan) throw new Refusal(422, "it has that size");
        const finish = () => {
          if (body.new_size === "sold-out") return "error";
          machine().plan = body.new_size;
          return "success";
        };
        return { status: 201, body: { task: { id: tasks.push(finish), status: "running" } } };
      },
      "GET /tasks/{id}": ({ params }) => ({
        body: { task: { id: Number(params.id), status: tasks[Number(params.id) - 1]?.() } },
      }),
      "POST /disks/{id}/resize": ({ body }) => {
        server.objects("disk").one().size = body.size;
        return {};
      },
      "POST /machines/{id}/upgrade": sets(({ version }) => ({ version })),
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
  expect(warnings[0].text).toContain("is taken to have it already");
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
