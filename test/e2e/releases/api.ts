// Three versions of one API.
import { documentOf, integer, list, object, string } from "../../discover/api.js";
import type { ApiTable } from "../../support/index.js";

const collection = (path: string, fields, ...required: string[]) => {
  const read = object({ id: { ...string, readOnly: true }, ...fields });
  return {
    [`POST ${path}`]: { takes: object(fields, ...required), gives: read },
    [`GET ${path}/{id}`]: { gives: read },
    [`PUT ${path}/{id}`]: { takes: object(fields, ...required), gives: read },
    [`DELETE ${path}/{id}`]: { status: 204 },
  };
};
const secret = { ...string, writeOnly: true };
const rules = (name: string) => list(object({ [name]: integer }));

export const SPECS = [
  documentOf({
    ...collection(
      "/servers",
      {
        colour: string,
        legacy: string,
        port: integer,
        zone: string,
        tags: list(string),
        size: string,
        limits: object({ cpu: integer }),
        pin: secret,
        owners: list(string),
        rules: rules("port"),
      },
      "colour",
    ),
    ...collection("/buckets", { title: string }),
    ...collection("/faxes", { number: string }),
    ...collection("/servers/{server}/disks", { title: string }),
  }),
  // Minor: a rename, removals, an addition, a path that moves and a parameter that is renamed.
  documentOf({
    ...collection(
      "/servers",
      {
        color: string,
        note: list(integer),
        port: integer,
        zone: string,
        tags: list(string),
        size: string,
        limits: object({ cpu: integer }),
        pin: secret,
        owners: list(string),
        rules: rules("port"),
      },
      "color",
    ),
    ...collection("/v2/buckets", { title: string }),
    ...collection("/servers/{machine}/disks", { title: string }),
    ...collection("/queues", { depth: integer }),
  }),
  // Major: each kind of conversion, on values that are read back and on one that is not.
  documentOf({
    ...collection(
      "/servers",
      {
        color: string,
        note: list(integer),
        port: string,
        zone: list(string),
        tags: { ...list(string), uniqueItems: true },
        spec: object({ size: string, pin: secret }),
        cpu: integer,
        owners: string,
        rules: rules("number"),
      },
      "color",
    ),
    ...collection("/v2/buckets", { title: string }),
    ...collection("/servers/{machine}/disks", { title: string }),
    ...collection("/queues", { depth: integer }),
  }),
];

const routes = (...paths: string[]) => ({
  create: paths.map((path) => `POST ${path}`),
  ...Object.fromEntries(
    Object.entries({ read: "GET", update: "PUT", delete: "DELETE" }).map(([step, method]) => [
      step,
      paths.map((path) => `${method} ${path}/{id}`),
    ]),
  ),
});

export const TABLE: ApiTable = {
  objects: [
    {
      name: "server",
      ...routes("/servers"),
      hidden: ["pin", "spec.pin"],
      // It rewrites a value, so that a plan is empty only if private state has followed the rename.
      rewrite: (one) =>
        Object.fromEntries(
          Object.entries(one).map(([name, value]) => [name, /^colou?r$/.test(name) ? value.toLowerCase() : value]),
        ),
    },
    { name: "bucket", ...routes("/buckets", "/v2/buckets") },
    { name: "fax", ...routes("/faxes") },
    { name: "disk", ...routes("/servers/{server}/disks") },
  ],
};

/** What the API does to a stored server as it takes on each later version. */
export const MIGRATIONS = [
  ({ colour, legacy: _legacy, ...rest }) => ({ ...rest, color: colour }),
  ({ port, zone, size, pin, limits, owners, rules, ...rest }) => ({
    ...rest,
    port: String(port),
    zone: [zone],
    spec: { size, pin },
    cpu: limits.cpu,
    owners: owners.join(","),
    rules: rules.map(({ port: number }) => ({ number })),
  }),
];
