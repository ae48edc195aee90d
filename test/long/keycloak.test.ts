// A whole realm on a real server, with no setting but the login. KEYCLOAK_SPEC may name the published spec, to use in place of the one here.
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Keycloak, startKeycloak } from "../servers/keycloak.js";
import { buildProvider, CLIS, type Provider, Workspace } from "../support/index.js";
import { secretsOf, setupOf } from "./keycloak-setup.js";
import { ownSpec } from "./keycloak-spec.js";

let keycloak: Keycloak;
let provider: Provider;

beforeAll(async () => {
  const auth = [{ type: "oauth2", token_url: "/realms/master/protocol/openid-connect/token" }];
  const config = { reads: "related", provider: { auth } };
  provider = await buildProvider({ name: "keycloak", spec: process.env.KEYCLOAK_SPEC ?? ownSpec, config });
  keycloak = await startKeycloak();
});
afterAll(() => keycloak?.stop());

/** By type, the attributes of an import ID after the realm. A name may stand for the key, as `name=`. */
const IMPORTED_BY = {
  realm: [],
  client: ["client_id="],
  client_scope: ["name="],
  client_default_client_scope: ["client_uuid", "client_scope_id"],
  client_protocol_mappers_model: ["client_uuid", "id"],
  role: ["name"],
  client_role: ["client_uuid", "name"],
  role_composite: ["role_name", "role_id"],
  group: ["id"],
  group_role_mappings_realm_set: ["group_id"],
  user: ["username="],
  user_group: ["user_id", "group_id"],
  user_role_mappings_realm: ["user_id", "role_id"],
  user_role_mappings_client: ["user_id", "client_id", "role_id"],
  identity_provider_instance: ["alias"],
};

function importIds(workspace: Workspace): Record<string, string> {
  const managed = Object.entries(workspace.instances()).filter(([address]) => !address.startsWith("data."));
  return Object.fromEntries(
    managed.map(([address, { attributes }]) => {
      const names: string[] = IMPORTED_BY[address.replace(/^keycloak_|\..*/g, "")];
      const parts = names.map((name) => (name.endsWith("=") ? name + attributes[name.slice(0, -1)] : attributes[name]));
      return [address, [attributes.realm, ...parts].join("/")];
    }),
  );
}

test.each(CLIS)("%s applies, edits, imports and destroys a realm, and shows no secret", async (cli) => {
  const { api, url, client } = keycloak;
  const realm = `shop-${cli}`;
  const read = async (path: string) => (await api("GET", `/admin/realms/${realm}${path}`)).body;
  const env = { KEYCLOAK_CLIENT_ID: client.id, KEYCLOAK_CLIENT_SECRET: client.secret };
  const workspace = new Workspace(cli, provider, { endpoint: url, env });
  let shown = "";
  const apply = async (one: Workspace) => {
    shown += (await one.run(["plan", "-no-color"])).output;
    const { actions } = await one.apply();
    await one.expectEmptyPlan();
    return Object.fromEntries(Object.entries(actions).filter(([address]) => !address.startsWith("data.")));
  };
  const signIn = async (password: string) => {
    const secret = workspace.state("keycloak_client.web").secret as string;
    const form = { grant_type: "password", client_id: "web", client_secret: secret, username: "ann", password };
    const body = new URLSearchParams(form);
    const answer = await fetch(`${url}/realms/${realm}/protocol/openid-connect/token`, { method: "POST", body });
    const token = (await answer.json()).access_token;
    return token && JSON.parse(Buffer.from(token.split(".")[1], "base64url").toString());
  };

  await apply(workspace.write(setupOf(realm, 1)));
  const { id, secret } = workspace.state("keycloak_client.web");
  expect(workspace.state("data.keycloak_client.account").id).toBe((await read("/clients?clientId=account"))[0].id);
  expect(await signIn(secretsOf(1).user)).toMatchObject({
    groups: ["/staff/support"],
    scope: expect.stringContaining("orders"),
    realm_access: { roles: expect.arrayContaining(["manager", "reader"]) },
    resource_access: { web: { roles: ["refund"] } },
  });

  // Issuing the token made the server add a key to the mapper's config.
  const mapper = `/clients/${id}/protocol-mappers/models/${workspace.state("keycloak_client_protocol_mappers_model.groups").id}`;
  expect((await read(mapper)).config).toHaveProperty("multivalued");
  await workspace.expectEmptyPlan();

  const edits = await apply(workspace.write(setupOf(realm, 2)));
  expect(Object.values(edits)).toEqual(Array(12).fill("update"));
  expect(await signIn(secretsOf(1).user)).toBeUndefined();
  expect(await signIn(secretsOf(2).user)).toMatchObject({ teams: ["/staff/helpdesk"], family_name: "Birch" });
  const web = await read(`/clients/${id}`);
  expect(web).toMatchObject({ secret, attributes: { "access.token.lifespan": "600", realm_client: "false" } });
  expect(Object.keys(web.attributes)).not.toContain("pkce.code.challenge.method");
  const { smtpServer } = await read("");
  expect([smtpServer.host, smtpServer.replyTo, smtpServer.password]).toEqual([
    "relay.shop.test",
    undefined,
    "**********",
  ]);

  // Only the secrets that no read shows are set again.
  const imported = workspace.fresh().write(setupOf(realm, 2)).importBlocks(importIds(workspace));
  const changes = Object.entries(await apply(imported)).filter(([, action]) => action !== "import");
  expect(changes.map(([address]) => address).sort()).toEqual([
    "keycloak_identity_provider_instance.partner",
    "keycloak_realm.shop",
    "keycloak_user.ann",
  ]);
  expect(importIds(imported)).toEqual(importIds(workspace));
  expect(imported.state("keycloak_client.web").id).toBe(id);

  shown += (await imported.run(["plan", "-destroy", "-no-color"])).output;
  expect(shown).toContain("relay.shop.test");
  const secrets = [secret, client.secret, ...[1, 2].flatMap((edition) => Object.values(secretsOf(edition)))];
  expect(secrets.filter((one) => shown.includes(one as string))).toEqual([]);

  await imported.destroy();
  expect((await api("GET", "/admin/realms")).body.map((one) => one.realm)).not.toContain(realm);
});

test.each(CLIS)("%s makes, changes, imports and destroys a subgroup under a parent that survives", async (cli) => {
  const { api, url, token } = keycloak;
  await api("POST", "/admin/realms", { realm: cli });
  const groups = `/admin/realms/${cli}/groups`;
  const parent = (await api("POST", groups, { name: "parent" })).headers.get("location")?.split("/").at(-1);
  await api("POST", `${groups}/${parent}/children`, { name: "bystander" });
  const names = async (path: string) => (await api("GET", path)).body.map(({ name }) => name).sort();

  const config = (name: string) => `
    provider "keycloak" { headers = { Authorization = "Bearer ${token}" } }
    resource "keycloak_group" "child" {
      realm     = "${cli}"
      parent_id = "${parent}"
      name      = "${name}"
    }
    resource "keycloak_group" "grandchild" {
      realm     = "${cli}"
      parent_id = keycloak_group.child.id
      name      = "grandchild"
    }`;
  const workspace = new Workspace(cli, provider, { endpoint: url });
  await workspace.apply(config("child"));
  const ids = ["child", "grandchild"].map((name) => workspace.state(`keycloak_group.${name}`).id);
  expect(await names(groups)).toEqual(["parent"]);
  expect(await names(`${groups}/${parent}/children`)).toEqual(["bystander", "child"]);
  expect(await names(`${groups}/${ids[0]}/children`)).toEqual(["grandchild"]);
  await workspace.expectEmptyPlan();

  expect((await workspace.apply(config("renamed"))).actions).toEqual({ "keycloak_group.child": "update" });
  expect(await names(`${groups}/${parent}/children`)).toEqual(["bystander", "renamed"]);

  const imports = { "keycloak_group.child": `${cli}/${ids[0]}`, "keycloak_group.grandchild": `${cli}/${ids[1]}` };
  const { actions } = await workspace.fresh().write(config("renamed")).importBlocks(imports).plan();
  expect(Object.values(actions)).toEqual(["import", "import"]);

  await workspace.destroy();
  expect(await names(groups)).toEqual(["parent"]);
  expect(await names(`${groups}/${parent}/children`)).toEqual(["bystander"]);
});
