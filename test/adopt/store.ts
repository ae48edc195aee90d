// An API, and a hand-written provider for it that differs in the usual ways.
import { array, block, boolean, computed, integer, object, optional, output, required, string } from "./project.js";

export const API = {
  "/accounts/{account}/firewalls": object(
    {
      id: output(integer),
      name: string,
      enabled: boolean,
      labels: { type: "object", additionalProperties: string },
      options: { type: "object", additionalProperties: string },
      sources: object({ tags: array(string), addresses: array(string) }),
      rules: array(object({ port: integer, protocols: array(string) }, ["port"])),
      logging: { ...object({ level: string }), description: "Defaults to the account's." },
      owner: object({ email: string }),
      createdAt: output(string),
      health: output(object({ state: string })),
    },
    ["name"],
  ),
  "/zones/{zone}/records": object({ name: string, value: string, ttl: integer }, ["name", "value"]),
  "/images": object({ id: output(string), name: string, sizeGb: output(integer) }, ["name"]),
};

export const OLD = {
  provider: { api_url: optional(), api_token: optional(), account_id: optional(), debug: optional("bool") },
  resources: {
    firewall: {
      $version: 2,
      name: required(),
      is_enabled: optional("bool"),
      labels: optional(["map", "string"]),
      source_tags: optional(["set", "string"]),
      rule: block({ port: required(), protocols: optional(["set", "string"]) }, { nesting_mode: "set" }),
      logging: block({ level: optional() }, { max_items: 1 }),
      owner: optional(),
      created_at: computed(),
      health: computed(["list", ["object", { state: "string" }]]),
      urn: computed(),
      timeouts: block({ create: optional() }, { nesting_mode: "single" }),
    },
    zone_record: {
      zone_name: required(),
      record_name: required(),
      value: { ...required(), sensitive: true },
      ttl: required("number"),
    },
  },
  dataSources: {
    zone_record: { zone_name: required(), record_name: required(), ttl: computed("number") },
    zone_records: { zone_name: required(), records: computed(["list", ["object", { name: "string" }]]) },
    image: { id: required(), name: computed(), size_gb: computed("number") },
  },
};
