// A child of its parent's own kind, on a real server. KEYCLOAK_SPEC may name the published spec, to use in place of the one here.
import { afterAll, beforeAll, expect, test } from "vitest";
import { documentOf, integer, list, object, string } from "../discover/api.js";
import { type Keycloak, startKeycloak } from "../servers/keycloak.js";
import { buildProvider, CLIS, type Provider, Workspace } from "../support/index.js";

const GROUPS = "/admin/realms/{realm}/groups";
const group = object({
  id: string,
  name: string,
  description: string,
  path: string,
  parentId: string,
  subGroupCount: integer,
});
const ownSpec = documentOf({
  [`GET ${GROUPS}`]: { gives: list(group) },
  [`POST ${GROUPS}`]: { takes: group, status: 201 },
  [`GET ${GROUPS}/{group-id}`]: { gives: group },
  [`PUT ${GROUPS}/{group-id}`]: { takes: group, status: 204 },
  [`DELETE ${GROUPS}/{group-id}`]: { status: 204 },
  [`GET ${GROUPS}/{group-id}/children`]: { gives: list(group) },
  [`POST ${GROUPS}/{group-id}/children`]: { takes: group, status: 201 },
});

let keycloak: Keycloak;
let provider: Provider;

beforeAll(async () => {
  const published = process.env.KEYCLOAK_SPEC;
  // Only the whole API shows that everything is in a realm, which is then left out of names.
  const config = published ? {} : { resources: { realm_group: { name: "group" } } };
  provider = await buildProvider({ name: "keycloak", spec: published ?? ownSpec, config });
  keycloak = await startKeycloak();
});
afterAll(() => keycloak?.stop());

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
