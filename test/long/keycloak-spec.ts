// The part of Keycloak's API that the tests use. Like the published spec, it has one schema for an object's requests and
// responses, no required field and no security scheme.
import { boolean, documentOf, integer, list, object, string } from "../discover/api.js";

const REALM = "/admin/realms/{realm}";
const CLIENT = `${REALM}/clients/{client-uuid}`;
const USER = `${REALM}/users/{user-id}`;

const mapOf = (values) => ({ type: "object", additionalProperties: values });
const each = (schema, names: string) => Object.fromEntries(names.split(" ").map((name) => [name, schema]));
const schemas = {
  Realm: object({ ...each(string, "id realm displayName"), enabled: boolean, smtpServer: mapOf(string) }),
  Client: object({
    ...each(string, "id clientId name secret"),
    ...each(boolean, "enabled publicClient directAccessGrantsEnabled"),
    redirectUris: list(string),
    attributes: mapOf(string),
  }),
  ClientScope: object({ ...each(string, "id name description protocol"), attributes: mapOf(string) }),
  Mapper: object({ ...each(string, "id name protocol protocolMapper"), config: mapOf(string) }),
  Role: object(each(string, "id name description")),
  Group: object({
    ...each(string, "id name description path parentId"),
    subGroupCount: integer,
    attributes: mapOf(list(string)),
  }),
  User: object({
    ...each(string, "id username email firstName lastName"),
    ...each(boolean, "enabled emailVerified"),
    credentials: list(object({ ...each(string, "id type value"), temporary: boolean })),
  }),
  IdentityProvider: object({ ...each(string, "alias displayName internalId providerId"), config: mapOf(string) }),
};
const ref = (name: keyof typeof schemas) => ({ $ref: `#/components/schemas/${name}` });

const collection = (path: string, key: string, name: keyof typeof schemas, query = {}) => ({
  [`GET ${path}`]: { gives: list(ref(name)), query },
  [`POST ${path}`]: { takes: ref(name), status: 201 },
  [`GET ${path}/{${key}}`]: { gives: ref(name) },
  [`PUT ${path}/{${key}}`]: { takes: ref(name), status: 204 },
  [`DELETE ${path}/{${key}}`]: { status: 204 },
});
const links = (path: string, key: string, name: keyof typeof schemas) => ({
  [`GET ${path}`]: { gives: list(ref(name)) },
  [`PUT ${path}/{${key}}`]: { status: 204 },
  [`DELETE ${path}/{${key}}`]: { status: 204 },
});
const roles = (path: string) => ({
  [`GET ${path}`]: { gives: list(ref("Role")) },
  [`POST ${path}`]: { takes: list(ref("Role")), status: 204 },
  [`DELETE ${path}`]: { takes: list(ref("Role")), status: 204 },
});

export const ownSpec = documentOf(
  {
    ...collection("/admin/realms", "realm", "Realm"),
    ...collection(`${REALM}/clients`, "client-uuid", "Client", { clientId: string }),
    ...collection(`${REALM}/client-scopes`, "client-scope-id", "ClientScope"),
    ...links(`${CLIENT}/default-client-scopes`, "clientScopeId", "ClientScope"),
    ...collection(`${CLIENT}/protocol-mappers/models`, "id", "Mapper"),
    ...collection(`${CLIENT}/roles`, "role-name", "Role"),
    ...collection(`${REALM}/roles`, "role-name", "Role"),
    [`GET ${REALM}/roles-by-id/{role-id}`]: { gives: ref("Role") },
    ...roles(`${REALM}/roles/{role-name}/composites`),
    ...collection(`${REALM}/groups`, "group-id", "Group"),
    [`GET ${REALM}/groups/{group-id}/children`]: { gives: list(ref("Group")) },
    [`POST ${REALM}/groups/{group-id}/children`]: { takes: ref("Group"), status: 201 },
    ...roles(`${REALM}/groups/{group-id}/role-mappings/realm`),
    ...collection(`${REALM}/users`, "user-id", "User", { username: string }),
    ...links(`${USER}/groups`, "groupId", "Group"),
    ...roles(`${USER}/role-mappings/realm`),
    ...roles(`${USER}/role-mappings/clients/{client-id}`),
    ...collection(`${REALM}/identity-provider/instances`, "alias", "IdentityProvider"),
  },
  { components: { schemas } },
);
