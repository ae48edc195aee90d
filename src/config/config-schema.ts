import { z } from "zod";
import { fieldSchema } from "./field-settings.js";
import { oldProviderSchema } from "./moving-settings.js";
import { observedSchema } from "./observed-settings.js";
import { providerSchema } from "./provider-settings.js";
import { publishSchema } from "./publish-settings.js";
import { dataSourceSchema, resourceSchema } from "./resource-settings.js";
import { flag, name, names, operation, setting } from "./setting.js";
import { takeoverSchema } from "./takeover-settings.js";
import { testsSchema } from "./test-settings.js";

export const CONFIG_VERSION = 1;

const addedOperationSchema = z.strictObject({
  like: setting(
    operation,
    "An operation in the spec from which this one takes its query parameters, headers, bodies and security.",
    "GET /widgets/{id}",
  ),
  takes: setting(z.string().optional(), "The name of the schema of its request body, if that differs.", "GadgetInput"),
  returns: setting(z.string().optional(), "The name of the schema of its response body, if that differs.", "Gadget"),
});

export const configSchema = z.strictObject({
  version: setting(
    z.literal(CONFIG_VERSION),
    "The version of this file's format. It is not the version of your provider.",
    1,
  ),
  spec: setting(z.string(), "The path or URL of the OpenAPI description.", "openapi.yaml"),
  beta_spec: setting(
    z.string().optional(),
    "The path of a second OpenAPI description, from which a beta provider is generated.",
    "openapi-beta.yaml",
  ),
  overlays: setting(names.optional(), "OpenAPI Overlay files that correct the spec. They are applied in order.", [
    "fixes.yaml",
  ]),
  allow_external_refs: setting(
    flag.optional(),
    "Lets a `$ref` in the spec point outside the spec's folder or host. The flag `--allow-external-refs` sets this.",
    true,
  ),
  provider: setting(providerSchema, "The provider's name, and how it connects to the API.", {
    name: "acme",
    namespace: "local",
    module: "terraform-provider-acme",
  }),
  only: setting(
    names.optional(),
    "Generates only the resources and data sources whose names match one of these patterns.",
    ["widget*", "team"],
  ),
  reads: setting(
    z.enum(["related", "all"]).optional(),
    "Which GET operations become data sources. `related` takes those that read the resources and what their attributes refer to, and `all` takes every one. `init` writes `related`, and the default is `all`.",
    "related",
  ),
  fields: setting(
    z.record(z.string(), fieldSchema).optional(),
    "Settings for the attributes of many resources at once. Each key is a pattern of `RESOURCE.FIELD`.",
    { "**.password": { sensitive: true } },
  ),
  resources: setting(
    z.record(z.string(), resourceSchema).optional(),
    "Settings for each resource, under the name that tfsmith first gave it.",
    { widget: { name: "gadget" } },
  ),
  data_sources: setting(
    z.record(z.string(), dataSourceSchema).optional(),
    "Settings for each data source, under the name that tfsmith first gave it.",
    { regions: { exclude: false } },
  ),
  operations: setting(
    z.record(z.string(), addedOperationSchema).optional(),
    "Operations that the API has and the spec lacks, each under its method and path.",
    { "GET /gadgets/{id}": { like: "GET /widgets/{id}" } },
  ),
  objects: setting(
    z.record(z.string(), flag).optional(),
    "Whether an operation creates an object to manage, where its name suggests an action or an event.",
    { "POST /reports": true },
  ),
  actions: setting(
    z.record(name, operation).optional(),
    "The operations to offer as Terraform actions, each under the action's name.",
    { server_restart: "POST /servers/{id}/restart" },
  ),
  ephemerals: setting(
    z.record(name, z.union([operation, z.literal(false)])).optional(),
    "The operations to offer as ephemeral resources, each under the resource's name. `false` drops one that tfsmith inferred.",
    { cluster_login: "POST /clusters/{id}/login" },
  ),
  new_objects: setting(
    z.enum(["ask", "include", "exclude"]).optional(),
    "What `generate` does with an object that has been added to the spec since the last release. The default is `ask`.",
    "include",
  ),
  keep_removed: setting(
    flag.optional(),
    "Keeps the resources and attributes that are removed from the spec, as deprecated, until the next major version.",
    true,
  ),
  takeover: setting(
    takeoverSchema.optional(),
    "When you take over from a hand-written provider: what becomes of each of its types and attributes that is not generated, by name or pattern.",
    { firewall: "old_code" },
  ),
  old_code: setting(
    z.array(oldProviderSchema).min(1).optional(),
    "A hand-written provider to serve in the same binary as the generated one. If it is muxed, list each of its parts.",
    [{ package: "example.com/acme/old", provider: "Provider" }],
  ),
  tests: setting(testsSchema.optional(), "The values that the generated tests use, by resource.", {
    widget: { values: { region: "eu" } },
  }),
  publish: setting(publishSchema.optional(), "Where the provider is published, and what its GitHub workflows fetch.", {
    spec_url: "https://acme.example/openapi.yaml",
  }),
  observed: setting(
    z.record(z.string(), observedSchema).optional(),
    "What `tfsmith probe` found on the real API, by resource. Every other setting overrides it.",
    { widget: { key: "slug" } },
  ),
});

export type Config = z.output<typeof configSchema>;

export { type FieldSettings, fieldSchema } from "./field-settings.js";
export { observedSchema } from "./observed-settings.js";
export { type ProviderSettings, providerSchema } from "./provider-settings.js";
export { dataSourceSchema, type ResourceSettings, resourceSchema } from "./resource-settings.js";
export { type FieldUpdates, OTHERS, onlyFieldUpdates, type StepSettings } from "./step-settings.js";
