// KEYCLOAK_SPEC may name the published spec, to use in place of the smaller one here.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startKeycloak } from "../servers/keycloak.js";
import { scratchFolder } from "../support/index.js";
import { ownSpec } from "./keycloak-spec.js";
import { proveWholeServer } from "./whole-server.js";

const PERMISSIONS = ["client", "client_role", "group", "identity_provider_instance", "role", "users"];

/** What the published spec has, and a server of this version with its default features does not. */
const UNSUPPORTED = {
  ...Object.fromEntries(PERMISSIONS.map((name) => [`${name}_management_permissions`, /501 .*Feature not enabled/])),
  client_types: /501 .*Feature not enabled/,
  workflow: /workflows: 404/,
  organization_group: /groups: 405/,
  // These are the members of such a group.
  group_member: /groups: 405/,
  group_member_set: /groups: 405/,
};

test("a whole Keycloak", { timeout: 3_600_000 }, async () => {
  const published = process.env.KEYCLOAK_SPEC;
  const spec = published ?? join(scratchFolder("keycloak"), "spec.json");
  if (!published) writeFileSync(spec, JSON.stringify(ownSpec));
  const { url, api, token, stop } = await startKeycloak();
  onTestFinished(stop);
  await api("POST", "/admin/realms", { realm: "theirs" });
  await api("POST", "/admin/realms/theirs/groups", { name: "staff" });
  const lists = ["master", "theirs"].flatMap((realm) =>
    ["clients", "client-scopes", "components", "groups", "roles", "users"].map((list) => `/${realm}/${list}`),
  );
  const { results } = await proveWholeServer({
    name: "keycloak",
    spec,
    url,
    env: { KEYCLOAK_TOKEN: token },
    unsupported: published ? UNSUPPORTED : {},
    contents: () =>
      Promise.all(["", ...lists].map(async (path) => new Set((await api("GET", `/admin/realms${path}`)).body))),
  });
  // A new user has a default role, which the test has to take away first.
  expect(results.find(({ name }) => name === "user_role_mappings_realm_set")?.status).toBe("passed");
});
