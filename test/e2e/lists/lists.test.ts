// Lists that have calls of their own, links that need more than a key, and the sets that own all the links of an object.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  buildProvider,
  type FakeApi,
  generateProject,
  type Provider,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../../support/index.js";
import { resultsOf, selecting } from "../probe/probing.js";
import { block } from "../real/journey.js";
import { SPEC, tableOf } from "./fleet.js";

const config = readFileSync(join(import.meta.dirname, "settings.yaml"), "utf8");
let provider: Provider;
let api: FakeApi;
beforeAll(async () => {
  provider = await buildProvider({ name: "fleet", spec: SPEC, config });
  api = await startFakeApi(tableOf(() => api));
});
afterAll(() => api.close());
beforeEach(() => api.reset());

const open = (cli = "tofu") => new Workspace(cli, provider, { endpoint: api.url, env: { FLEET_MAX_RETRIES: "0" } });
const refusal = { status: 422, body: { message: "not now" } };

/** The writes since this was last asked, each with its body. */
function sent() {
  const writes = api.requests().filter(({ method }) => method !== "GET");
  api.clearRequests();
  return writes.map(({ method, path, text }) => `${method} ${path.replace("/servers/server-1/", "")} ${text}`.trim());
}

describe("a list of a server", () => {
  const WEB = "fleet_server.web";
  const server = (values = {}) => block(WEB, { name: "web", ...values });
  const stored = () => api.objects("server").all()[0];
  const route = (net: number, gateway = "10.0.0.1") => ({ destination: `10.${net}.0.0/16`, gateway });

  test("is changed in place by the calls of its kind, imported, and undone when it is removed", async () => {
    const workspace = open("terraform");
    const first = { networks: [1, 2], volume_ids: [1], routes: [route(1), route(2), route(3)], pools: ["blue"] };
    await workspace.apply(server({ ...first, tags: ["b", "a"], aliases: ["WWW", "old"], mirrors: ["east"] }));
    expect(sent().slice(1)).toEqual([
      "PUT aliases/WWW",
      "PUT aliases/old",
      'PUT replicas ["east"]',
      'PUT tags {"names":["b","a"]}',
    ]);
    await workspace.expectEmptyPlan();

    const routes = [route(4), route(1), route(2, "10.0.0.2")];
    const next = { networks: [3, 1], volume_ids: [2, 3, 4], routes, pools: ["green"], tags: ["c"], aliases: ["new"] };
    expect((await workspace.apply(server({ ...next, mirrors: ["east"] }))).actions).toEqual({ [WEB]: "update" });
    const member = '{"members":[{"member_id":"server-1","type":"server"}]}';
    expect(sent()).toEqual([
      "PUT aliases/new",
      "DELETE aliases/www",
      "DELETE aliases/old",
      'POST actions/attach_to_network {"network":3}',
      'POST actions/detach_from_network {"network":2}',
      `POST /pools/green/members ${member}`,
      `DELETE /pools/blue/members ${member}`,
      'POST actions/delete_route {"destination":"10.3.0.0/16"}',
      'POST actions/update_route {"destination":"10.2.0.0/16","gateway":"10.0.0.2"}',
      'POST actions/add_route {"destination":"10.4.0.0/16","gateway":"10.0.0.1"}',
      'PUT tags {"names":["c"]}',
      'POST volumes {"volume_ids":[2,3]}',
      'POST volumes {"volume_ids":[4]}',
      'DELETE volumes {"volume_ids":[1]}',
    ]);

    const imported = workspace.fresh().importBlocks({ [WEB]: "server-1" });
    await imported.apply(server(next));
    expect(sent()).toEqual([]);

    await workspace.apply(server());
    expect(stored()).toMatchObject({ networks: [], volume_ids: [], routes: [], pools: [], tags: [], aliases: [] });
    await workspace.expectEmptyPlan();
  });

  test("is changed by two actions of one endpoint, its own or the element's", async () => {
    const workspace = open();
    await workspace.apply(server({ keys: ["a"], disks: ["d1"] }));
    sent();
    await workspace.apply(server({ keys: ["b"], disks: ["d2"] }));
    expect(sent()).toEqual([
      'POST /disks/d2/actions {"server_id":"server-1","type":"attach"}',
      'POST /disks/d1/actions {"server_id":"server-1","type":"detach"}',
      'POST actions {"key":"b","type":"add_key"}',
      'POST actions {"key":"a","type":"remove_key"}',
    ]);
  });

  test("has what was added in state when the removal fails, and the next plan shows the rest", async () => {
    const workspace = open();
    await workspace.apply(server({ networks: [1] }));
    api.inject("POST /servers/{id}/actions/detach_from_network", refusal);
    await workspace.apply(server({ name: "app", networks: [2], tags: ["a"] }), { fails: true });
    expect(workspace.state(WEB)).toMatchObject({ name: "app", networks: [1, 2], tags: null });

    sent();
    expect((await workspace.apply(undefined, { args: ["-refresh=false"] })).actions).toEqual({ [WEB]: "update" });
    expect(sent()).toEqual(['POST actions/detach_from_network {"network":1}', 'PUT tags {"names":["a"]}']);
    await workspace.expectEmptyPlan();
  });

  test("is left to its links where it is not configured, as both pages say", async () => {
    const workspace = open();
    const link = block("fleet_server_alias.www", { server_id: "server-1", alias: "www" });
    await workspace.apply(server());
    await workspace.apply(server() + link);
    sent();
    await workspace.apply(server({ name: "app" }) + link);
    expect(sent()).toEqual(['PATCH /servers/server-1 {"name":"app"}']);

    const page = (name: string) => readFileSync(join(provider.dir, `docs/resources/${name}.md`), "utf8");
    expect(page("server")).toMatch(
      /`aliases` can also be managed with `fleet_server_alias`.*Do not use the two together/,
    );
    expect(page("server_alias")).toContain("Do not use this resource together with `aliases` of `fleet_server`");
  });

  test("replaces the server where a setting turns its call off", async () => {
    const workspace = open();
    await workspace.apply(server({ notes: ["a"] }));
    expect((await workspace.plan(server({ notes: ["b"] }))).replacePaths).toEqual({ [WEB]: ["notes"] });
  });

  test("can be owned by a set of objects", async () => {
    api.objects("server").add({ id: "server-1", routes: [route(1)] });
    const set = (...routes: object[]) => block("fleet_server_route_set.all", { server_id: "server-1", routes });
    const workspace = open();
    await workspace.apply(set(route(1, "10.0.0.2"), route(2)));
    expect(sent().map((line) => line.split(" ")[1])).toEqual(["actions/update_route", "actions/add_route"]);
    await workspace.expectEmptyPlan();
    await workspace.destroy();
    expect(stored().routes).toEqual([]);
  });
});

test("the workers that a cluster is made with are changed in place, and none is deleted unless the plan shows it gone", async () => {
  const MAIN = "fleet_cluster.main";
  const cluster = (...workers: object[]) => block(MAIN, { name: "main", workers });
  const [web, batch] = [
    { name: "web", size: "small" },
    { name: "batch", size: "large" },
  ];
  const workspace = open("terraform");
  await workspace.apply(cluster({ ...web, count: 1 }));
  sent();
  expect((await workspace.apply(cluster(batch, { ...web, count: 3 }))).actions).toEqual({ [MAIN]: "update" });
  expect(sent()).toEqual([
    'PATCH /clusters/cluster-1/workers/w-web {"count":3,"name":"web"}',
    'POST /clusters/cluster-1/workers {"name":"batch","size":"large"}',
  ]);
  await workspace.apply(cluster(batch));
  expect(sent()).toEqual(["DELETE /clusters/cluster-1/workers/w-web"]);

  const resized = await workspace.plan(cluster({ ...batch, size: "small" }), { fails: true });
  expect(resized.errors[0].text).toContain("cannot make this change to workers in place");
  const renamed = await workspace.apply(cluster({ ...batch, name: "jobs" }), { fails: true });
  expect(renamed.errors[0].text).toContain("would delete an object in workers and create another");
  await workspace.apply(block(MAIN, { name: "other" }));
  expect(sent()).toEqual(['PATCH /clusters/cluster-1 {"name":"other"}']);
});

describe("the roles of a user", () => {
  const SET = "fleet_user_role_set.ann";
  const set = (...role_ids: string[]) => block(SET, { user_id: "ann", role_ids });
  let ann: { roles: string[] };
  beforeEach(() => {
    for (const name of ["read", "write", "admin"]) api.objects("role").add({ id: name.charAt(0), name });
    api.objects("user").add({ id: "ann", roles: [] });
    ann = api.objects("user").all()[0];
  });

  test("a link sends the name that its role has at the time", async () => {
    const workspace = open();
    await workspace.apply(block("fleet_user_role.read", { user_id: "ann", role_id: "r" }));
    await workspace.expectEmptyPlan();
    api.objects("role").all()[0].name = "view";
    await workspace.destroy({ args: ["-refresh=false"] });
    expect(sent()).toEqual([
      'POST /users/ann/roles [{"id":"r","name":"read"}]',
      'DELETE /users/ann/roles [{"id":"r","name":"view"}]',
    ]);
  });

  test("a set does not remove a link that no plan has shown", async () => {
    const workspace = open("terraform");
    ann.roles = ["r", "a"];
    const refused = await workspace.apply(set("r", "w"), { fails: true });
    expect(refused.errors[0].text).toMatch(/not in role_ids:\s+- "a" \("admin"\)\s+Nothing was changed/);
    expect([sent(), workspace.instances()]).toEqual([[], {}]);

    await workspace.import(SET, "ann");
    expect((await (await workspace.plan()).change(SET)).before.role_ids).toEqual(["a", "r"]);
    await workspace.apply();
    expect(ann.roles).toEqual(["r", "w"]);

    // This one is granted between the plan and the apply.
    await workspace.write(set("r")).run(["plan", "-out=saved.tfplan"]);
    ann.roles.push("a");
    expect((await workspace.run(["apply", "saved.tfplan"])).exitCode).toBe(0);
    expect(ann.roles).toEqual(["r", "a"]);
    expect((await workspace.apply()).actions).toEqual({ [SET]: "update" });
    expect(ann.roles).toEqual(["r"]);

    ann.roles.push("w");
    const stale = await workspace.destroy({ args: ["-refresh=false"], fails: true });
    expect(stale.errors[0].text).toMatch(/no plan has shown their removal:\W+- "w" \("write"\)\W+Nothing was changed/);
    expect(ann.roles).toEqual(["r", "w"]);
    sent();
    await workspace.destroy();
    expect(sent()).toEqual(['DELETE /users/ann/roles [{"id":"r","name":"read"},{"id":"w","name":"write"}]']);
  });

  test("an empty set sends nothing, shows a grant as drift, and goes with its user", async () => {
    const workspace = open();
    await workspace.apply(set());
    expect(sent()).toEqual([]);
    ann.roles = ["a"];
    await workspace.apply();
    expect(sent()).toEqual(['DELETE /users/ann/roles [{"id":"a","name":"admin"}]']);
    await api.api("DELETE", "/users/ann");
    expect((await workspace.plan()).actions).toEqual({ [SET]: "create" });
  });

  test("a create that fails leaves no tainted set to remove what was there before", async () => {
    const workspace = open();
    ann.roles = ["r"];
    api.inject("POST /users/{id}/roles", refusal);
    await workspace.apply(set("r", "w"), { fails: true });
    expect(workspace.instances()).toEqual({});
    await workspace.apply();
    expect(ann.roles).toEqual(["r", "w"]);

    api.inject("DELETE /users/{id}/roles", { status: 204 });
    expect((await workspace.destroy({ fails: true })).output).toContain("role_ids is not empty");
  });
});

describe("the destroy of a set whose API replaces the whole list", () => {
  const badges = () => api.objects("user").one().badges;
  const EMPTY = 'PUT /users/ann/badges {"badges":[]}';
  async function applied() {
    api.objects("user").add({ id: "ann", badges: [] });
    const workspace = open("terraform");
    await workspace.apply(block("fleet_user_badge_set.ann", { user_id: "ann", badge_ids: ["a", "b"] }));
    sent();
    return workspace;
  }

  test("sends the empty list, once a plan has shown every link", async () => {
    const workspace = await applied();
    await workspace.run(["plan", "-destroy", "-out=saved.tfplan"]);
    badges().push("c");
    expect((await workspace.run(["apply", "saved.tfplan"])).exitCode).toBe(1);
    expect([sent(), badges()]).toEqual([[], ["a", "b", "c"]]);
    await workspace.destroy();
    expect([sent(), badges()]).toEqual([[EMPTY], []]);
  });

  test.each([422, 204])("removes each link if that is answered with %i and does nothing", async (status) => {
    const workspace = await applied();
    api.inject("PUT /users/{id}/badges", { status });
    await workspace.destroy();
    expect(sent()).toEqual([EMPTY, "DELETE /users/ann/badges/a", "DELETE /users/ann/badges/b"]);
  });
});

test("a release keeps every call and every name, with nothing held back", async () => {
  const dir = await generateProject({ name: "fleet", spec: SPEC, config });
  expect((await tfsmith(["release", "--dir", dir])).exitCode).toBe(0);
  const { stdout } = await tfsmith(["diff", "--dir", dir, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ bump: "none", changes: [], improvements: [] });
});

test("the generated tests pass on the mock", async () => {
  const names = ["server", "cluster", "server_route_set", "user_role_set", "user_badge_set"];
  const verified = await resultsOf(["verify", "--dir", provider.dir, "--json", ...selecting(names)]);
  expect(verified).toMatchObject({ failures: [], results: { length: names.length } });
});
