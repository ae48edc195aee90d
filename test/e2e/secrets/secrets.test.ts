import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { buildProvider, type FakeApi, type Provider, startFakeApi, Workspace } from "../../support/index.js";
import { config, spec, table } from "./vault.js";

let provider: Provider;
let server: FakeApi;
beforeAll(async () => {
  [provider, server] = await Promise.all([buildProvider({ name: "vault", spec, config }), startFakeApi(table)]);
});
beforeEach(() => server.reset());
afterAll(() => server.close());

const open = (cli = "tofu") => new Workspace(cli, provider, { endpoint: server.url });
const block = (type: string, body: string, name = "ours") =>
  `resource "vault_${type}" "it" {\nname = "${name}"\n${body}\n}\n`;
const relay = (body: string, name?: string) => block("relay", body, name);
const RELAY = "vault_relay.it";
const stored = (name: string) => server.objects(name).one();

async function expectHidden(workspace: Workspace, ...args: string[]) {
  const { output, exitCode } = await workspace.run(["plan", "-no-color", ...args]);
  expect(exitCode, output).toBe(0);
  expect(output).not.toContain("planted");
  return output;
}

describe("secret_values", () => {
  const plain = `smtp = { host = "mill", token_url = "https://mill.test", use_token = "true" }
    ldap = { user = ["ivo"] }
    layout = { db = { port = 5432 } }
    targets = [{ name = "a", options = "{ \\"b\\": 1, \\"a\\": 2 }" }]
    labels = { token = "ordinary" }`;
  const secrets = (password: string) => `secret_values = {
    "smtp.password" = ${password}
    "smtp.signing.key.id" = "planted-chosen"
    "ldap.bindCredential" = "planted-list"
    "layout.db.password" = "planted-deep"
    "targets.0.options.auth.token" = "planted-json"
  }`;

  test("reaches every kind of place, follows changes and drift, and shows in no plan", async () => {
    const workspace = open("terraform").write(relay(`${plain}\n${secrets('"planted-1"')}`));
    await expectHidden(workspace);
    expect((await workspace.apply()).warnings).toEqual([]);
    expect(stored("relay")).toMatchObject({
      smtp: { host: "mill", password: "planted-1", "signing.key.id": "planted-chosen" },
      ldap: { user: ["ivo"], bindCredential: ["planted-list"] },
      layout: { db: { port: 5432, password: "planted-deep" } },
      targets: [{ options: { a: 2, b: 1, auth: { token: "planted-json" } } }],
    });
    expect((await workspace.apply()).actions).toEqual({});
    expect(workspace.state(RELAY).secret_values["details.access.api_key"]).toBe("planted-server");
    await expectHidden(workspace, "-destroy");

    stored("relay").layout.db.password = "planted-drift";
    stored("relay").smtp.host = "elsewhere";
    expect(await expectHidden(workspace)).toContain("1 to change");
    // The new password is known only at apply.
    const later = 'resource "terraform_data" "later" { input = "hidden-2" }\n';
    await workspace.apply(later + relay(`${plain}\n${secrets("terraform_data.later.output")}`));
    expect(stored("relay")).toMatchObject({
      smtp: { host: "mill", password: "hidden-2" },
      layout: { db: { password: "planted-deep" } },
    });

    await workspace.apply(relay(plain));
    expect([stored("relay").layout, stored("relay").ldap]).toEqual([{ db: { port: 5432 } }, { user: ["ivo"] }]);
    await workspace.expectEmptyPlan();
  });

  test("is the only way to give a key with a secret's name, and its own keys must lead somewhere", async () => {
    const body = `smtp = { password = "planted-1", host = "mill" }
      layout = { "db.password" = "planted-2", env = [{ name = "API_KEY", value = "planted-3" }] }
      targets = [{ name = "a", options = jsonencode({ clientSecret = "planted-4" }) }]
      secret_values = { "smpt.password" = "planted-5", "details.key" = "planted-6", "smtp.host" = "planted-7" }`;
    const { errors, output } = await open().plan(relay(body), { fails: true });
    expect(errors.map(({ detail }) => /secret_values.*"(.*?)"(?= = |\])/.exec(detail)[1]).sort()).toEqual([
      "details.key",
      "layout.db\\\\.password",
      "layout.env.0.value",
      "smpt.password",
      "smtp.host",
      "smtp.password",
      "targets.0.options.clientSecret",
    ]);
    expect(output).not.toContain("planted");
  });

  test("refuses such a key when only the apply shows it", async () => {
    const later = 'resource "vault_mount" "first" { name = "first" }\n';
    const map = 'smtp = { (format("%s_password", vault_mount.first.id)) = "planted-1" }';
    const { errors, output } = await open().apply(later + relay(map), { fails: true });
    expect(errors[0].detail).toContain("secret_values = {");
    expect(output).not.toContain("planted");
    expect(server.objects("relay").all()).toEqual([]);
  });

  test("takes the server's secrets, which cause no diff and outlive an update", async () => {
    const body = "layout = { depth = 1 }";
    server.inject("POST /relays", async (_, next) => {
      const answer = await next();
      stored("relay").layout.api_key = "planted-added";
      return answer;
    });
    const workspace = open();
    const sources =
      'data "vault_relay" "one" { id = vault_relay.it.id }\ndata "vault_relays" "all" { depends_on = [vault_relay.it] }\n';
    await workspace.apply(relay(body) + sources);
    const expected = { "details.access.api_key": "planted-server", "layout.api_key": "planted-added" };
    expect(workspace.state(RELAY).secret_values).toEqual(expected);
    expect(workspace.state("data.vault_relay.one").secret_values).toEqual(expected);
    expect(workspace.state("data.vault_relays.all").secret_values["items.0.layout.api_key"]).toBe("planted-added");
    expect((await workspace.run(["show", "-no-color"])).output).not.toContain("planted");

    await workspace.apply(relay("layout = { depth = 2 }"));
    expect(stored("relay").layout).toEqual({ depth: 2, api_key: "planted-added" });
    await workspace.expectEmptyPlan();
  });

  test("keeps the rest of a map that is not set, and an import generates a configuration that holds", async () => {
    const { id } = server
      .objects("relay")
      .add({ name: "ours", smtp: { host: "mill", password: "planted-old" }, layout: { token: "planted-2" } });
    const generated = open("terraform");
    expect(await generated.generateConfig({ [RELAY]: id })).not.toContain("planted");
    expect(await expectHidden(generated)).toContain("1 to import, 0 to add, 0 to change");

    const workspace = open().importBlocks({ [RELAY]: id });
    await workspace.apply(relay('secret_values = { "smtp.password" = "planted-new" }'));
    await workspace.apply(relay('secret_values = { "smtp.password" = "planted-newer" }'));
    expect(stored("relay")).toMatchObject({
      smtp: { host: "mill", password: "planted-newer" },
      layout: { token: "planted-2" },
    });
    await workspace.expectEmptyPlan();
  });

  test("replaces for a create-only map, but not after an import", async () => {
    const mount = (password: string) =>
      block("mount", `driver = { kind = "nfs" }\nsecret_values = { "driver.password" = "${password}" }`);
    const { id } = server.objects("mount").add({ name: "ours", driver: { kind: "nfs", password: "planted-1" } });
    const workspace = open().importBlocks({ "vault_mount.it": id });
    await workspace.apply(mount("planted-1"));
    expect(server.writes()).toEqual([]);
    await workspace.expectEmptyPlan();
    expect((await workspace.apply(mount("planted-2"))).actions).toEqual({ "vault_mount.it": "replace" });
    expect(stored("mount").driver.password).toBe("planted-2");
  });

  test("takes a secret out of a state that has it in the plain attribute", async () => {
    const workspace = open("terraform");
    await workspace.apply(relay('smtp = { host = "mill" }\nsecret_values = { "smtp.password" = "planted-1" }'));
    const state = JSON.parse(workspace.read("terraform.tfstate"));
    const [instance] = state.resources[0].instances;
    instance.attributes.smtp.password = "planted-1";
    instance.attributes.secret_values = undefined;
    instance.sensitive_attributes = [];
    workspace.write(JSON.stringify(state), "terraform.tfstate");
    await expectHidden(workspace, "-refresh-only");
    await expectHidden(workspace, "-refresh=false", "-destroy");
    await workspace.apply();
    expect(server.writes()).toEqual(["POST /relays"]);
  });

  test("serves an action", async () => {
    const action = `action "vault_relay_test" "it" {
      config {
        relay_id = "7"
        smtp = { host = "mill" }
        secret_values = { "smtp.password" = "planted-1" }
      }
    }`;
    const workspace = open("terraform").write(action);
    await expectHidden(workspace, "-invoke=action.vault_relay_test.it");
    await workspace.apply(undefined, { args: ["-invoke=action.vault_relay_test.it"] });
    expect(server.requests("POST /relays/{id}/test")[0].body).toEqual({
      smtp: { host: "mill", password: "planted-1" },
    });
  });
});

test("a write-only value is sent with its version alone, and is in no output", async () => {
  const store = (name: string, value: string, version: number) =>
    block(
      "store",
      `password_wo = "${value}"\npassword_wo_version = ${version}\nenv_wo = { A = "${value}" }\nenv_wo_version = 1`,
      name,
    );
  const workspace = open();
  const expectCut = (host: string) => {
    const [{ attributes, private: memory }] = Object.values(workspace.instances());
    expect(attributes).toMatchObject({ url: `postgres://app:(write-only)@${host}/app`, env: null });
    expect(attributes.command).toBe(`connect ${host} -p (write-only) --verbose`);
    expect(JSON.stringify(attributes) + Buffer.from(memory, "base64")).not.toContain("planted");
  };
  await workspace.apply(block("store", 'password = "planted/1 a"', "first"));
  await workspace.apply(store("first", "planted/1 a", 1));
  expectCut("db1");
  await workspace.apply(undefined, { args: ["-replace=vault_store.it"] });
  expectCut("db1");
  await workspace.apply(store("second", "planted/2", 1));
  expect(stored("store")).toMatchObject({ name: "second", password: "planted/1 a", env: { A: "planted/1 a" } });
  expectCut("db1");
  expect((await workspace.apply(store("second", "planted/3", 2))).warnings).toEqual([]);
  expect(stored("store").password).toBe("planted/3");
  expectCut("db1");
  stored("store").host = "db2";
  await workspace.apply(undefined, { args: ["-refresh-only"] });
  expectCut("db2");
});

test("a connection string in an ordinary output loses its password, and a secret key shows nowhere", async () => {
  const workspace = open("terraform");
  await workspace.apply(block("store", 'password = "planted-1"') + block("invite", ""));
  expect(workspace.state("vault_store.it")).toMatchObject({
    url: "postgres://app:planted-1@db1/app",
    peer: "redis://cache:***@cache/0",
  });
  server.inject("GET /invites/{token}", { status: 400, body: { message: "planted-invite has expired" } });
  const { errors } = await workspace.plan(undefined, { fails: true });
  expect(errors[0].detail).toContain("GET /invites/***: 400 Bad Request: *** has expired");
});

test("a secret that is an ordinary word is hidden in the server's words alone", async () => {
  server.inject("POST /stores", { status: 422, body: { message: "stores is too weak" } });
  const { errors } = await open().apply(block("store", 'password = "stores"'), { fails: true });
  expect(errors[0].detail).toContain("POST /stores: 422 Unprocessable Entity: *** is too weak");
});
