// An API with secrets in every place where Terraform cannot hide one by itself.
import { document, list, object, operation, string } from "../../model/specs.js";
import type { ApiTable, Fields } from "../../support/index.js";

const output = (schema) => ({ ...schema, readOnly: true });
const map = (values) => ({ type: "object", additionalProperties: values });
const password = { ...string, format: "password", writeOnly: true };

function crud(path: string, fields: Fields, { frozen = [] as string[], key = "id" } = {}) {
  const shown = object({ [key]: output(string), name: string, ...fields }, ["name"]);
  const updated = object(
    Object.fromEntries(Object.entries(shown.properties).filter(([name]) => !frozen.includes(name))),
  );
  return {
    [path]: { get: operation(undefined, list(shown)), post: operation(shown, shown) },
    [`${path}/{${key}}`]: { get: operation(undefined, shown), patch: operation(updated, shown), delete: operation() },
  };
}

export const spec = document({
  ...crud("/relays", {
    smtp: map(string),
    ldap: map(list(string)),
    layout: {},
    targets: list(object({ name: string, options: {} })),
    labels: map(string),
    details: output({}),
  }),
  "/relays/{id}/test": { post: operation(object({ smtp: map(string) })) },
  ...crud("/mounts", { driver: map(string) }, { frozen: ["driver"] }),
  ...crud("/stores", {
    password,
    env: map(string),
    url: output(string),
    command: output(string),
    peer: output(string),
  }),
  ...crud("/invites", {}, { key: "token" }),
});

export const config = {
  resources: { store: { fields: { env: { write_only: true } } } },
  actions: { relay_test: "POST /relays/{id}/test" },
};

const routes = (path: string, key = "id") => ({
  create: `POST ${path}`,
  list: `GET ${path}`,
  read: `GET ${path}/{${key}}`,
  update: `PATCH ${path}/{${key}}`,
  delete: `DELETE ${path}/{${key}}`,
});
const masked = (entries) => (entries?.password ? { ...entries, password: "**********" } : entries);

export const table: ApiTable = {
  objects: [
    {
      name: "relay",
      ...routes("/relays"),
      generated: () => ({ details: { region: "north", access: { api_key: "planted-server" } } }),
      present: (relay) => ({ ...relay, smtp: masked(relay.smtp) }),
    },
    { name: "mount", ...routes("/mounts"), present: (mount) => ({ ...mount, driver: masked(mount.driver) }) },
    {
      name: "store",
      ...routes("/stores"),
      defaults: { host: "db1" },
      present: ({ password, host, ...store }) => ({
        ...store,
        url: `postgres://app:${encodeURIComponent(password)}@${host}/app`,
        command: `connect ${host} -p ${password} --verbose`,
        peer: "redis://cache:planted-peer@cache/0",
      }),
    },
    {
      name: "invite",
      ...routes("/invites", "token"),
      keys: { token: "token" },
      generated: () => ({ token: "planted-invite" }),
    },
  ],
  routes: { "POST /relays/{id}/test": () => ({}) },
};
