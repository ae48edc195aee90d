import type { z } from "zod";
import { configSchema } from "./config-schema.js";
import { localAttributeSchema } from "./face-settings.js";
import { fieldSchema } from "./field-settings.js";
import { moveSourceSchema, oldProviderSchema } from "./moving-settings.js";
import { observedSchema } from "./observed-settings.js";
import { authSchema, providerSchema } from "./provider-settings.js";
import { dataSourceSchema, resourceSchema } from "./resource-settings.js";
import { jobSchema, stepSchema } from "./step-settings.js";

/** A group of settings that has a section of its own in the reference. */
export interface Level {
  title: string;
  schema: z.core.$ZodType;
  intro: string;
  /** Shows where in the file the settings go. */
  example: string;
}

export const LEVELS: Level[] = [
  {
    title: "Top level",
    schema: configSchema,
    intro: "`init` writes the three settings that are required.",
    example: `
version: 1
spec: openapi.yaml
provider:
  name: acme
  namespace: local
  module: terraform-provider-acme`,
  },
  {
    title: "Provider",
    schema: providerSchema,
    intro:
      "These are your choices as the provider's maintainer. Its users have [arguments of their own](provider-settings.md).",
    example: `
provider:
  endpoint: https://api.acme.example/v1
  headers: { Acme-Version: "2026-01-01" }`,
  },
  {
    title: "Authentication",
    schema: authSchema,
    intro:
      "Each entry of `provider.auth` is one way to authenticate. A [recipe](recipes.md#the-api-needs-another-login) shows one in use.",
    example: `
provider:
  auth:
    - { type: api_key, in: header, name: X-API-Key }
    - { type: oauth2, token_url: /oauth/token, scopes: [widgets] }`,
  },
  {
    title: "Resource",
    schema: resourceSchema,
    intro: "A resource's settings go under its name, without the provider's prefix.",
    example: `
resources:
  widget:
    key: slug
    timeouts: { create: 30m }`,
  },
  {
    title: "Data source",
    schema: dataSourceSchema,
    intro: "These are for a data source that has no resource of its name, such as a list.",
    example: `
data_sources:
  regions:
    name: locations
    read: { unwrap: data }`,
  },
  {
    title: "Step",
    schema: stepSchema,
    intro:
      "A step is the `create`, `read`, `update` or `delete` of a resource, or an entry of its `field_updates`. Write just the operation, or these settings. Leave `operation` out to keep the one that tfsmith found.",
    example: `
resources:
  widget:
    update: PUT /widgets/{id}
    delete:
      operation: DELETE /widgets/{id}
      query: { force: "true" }`,
  },
  {
    title: "Job",
    schema: jobSchema,
    intro:
      "A step's `job` describes an operation that starts work and returns before it is done. `poll`, `status` and `done` are required.",
    example: `
resources:
  widget:
    create:
      job: { poll: "/jobs/{id}", status: state, done: [succeeded], failed: [failed] }`,
  },
  {
    title: "Field",
    schema: fieldSchema,
    intro:
      "A field is a property or a parameter in the spec, which becomes an attribute in Terraform. Its settings go under [its path or a pattern](configuration.md#fields).",
    example: `
resources:
  widget:
    fields:
      region: { immutable: true }
      rules.port: { min: 1, max: 65535 }`,
  },
  {
    title: "Local attribute",
    schema: localAttributeSchema,
    intro:
      "A [local attribute](blocks.md#local-attributes) is never sent to the API. Write just its type, or these settings.",
    example: `
resources:
  widget:
    local_attributes:
      wait_for_backup: bool
      log_url: { type: string, output: true }`,
  },
  {
    title: "Move source",
    schema: moveSourceSchema,
    intro:
      "Each entry of `moved_from` is a resource type of another provider, which users can [move to this one](moving.md#moved-blocks).",
    example: `
resources:
  widget:
    moved_from:
      - { provider: acme/legacy, type: legacy_widget }`,
  },
  {
    title: "Old code",
    schema: oldProviderSchema,
    intro:
      "Each entry of `old_code` is a hand-written provider that is [served in the same binary](moving.md#serving-the-old-code).",
    example: `
old_code:
  - { package: example.com/acme/old, provider: Provider }`,
  },
  {
    title: "Observed",
    schema: observedSchema.in,
    intro: "[`tfsmith probe --write`](probing.md) writes these. To override one, set it under `resources`.",
    example: `
observed:
  widget:
    update: { sends: overwrite }
    defaults: { interval: 60 }`,
  },
];
