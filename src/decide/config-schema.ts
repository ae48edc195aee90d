import { z } from "zod";

export const CONFIG_VERSION = 1;

const name = z.string().regex(/^[a-z_][a-z0-9_]*$/, "must be lower case letters, digits and underscores");
const names = z.array(z.string());
const flag = z.boolean();
const operation = z.string().regex(/^[A-Z]+ \//, "must be written METHOD /path");
const duration = z.string().regex(/^(\d+(ms|s|m|h))+$/, "must be a duration such as 30s, 10m or 1h30m");
const statuses = z.array(z.int().min(100).max(599));

const field = z
  .strictObject({
    name,
    description: z.string(),
    type: z.enum(["string", "integer", "number", "boolean", "json", "dynamic"]),
    exclude: flag,
    required: flag,
    output: flag,
    immutable: flag,
    sensitive: flag,
    url_only: flag,
    never_read: flag,
    read_as: z.string(),
    update_as: z.string(),
    expand: flag,
    volatile: flag,
    changes_with: names,
    default: z.json(),
    constant: z.json(),
    send_empty: flag,
    only_if_configured: flag,
    collection: z.enum(["set", "ordered", "unordered"]),
    key: z.string(),
    keyed_by: name,
    flatten: flag,
    invert: flag,
    time_format: z.enum(["rfc3339", "local", "epoch_seconds", "epoch_millis", "none"]),
    compare: z.enum(["exact", "case", "json", "trailing_dot"]),
    enum: z.array(z.union([z.string(), z.number()])),
    strict_enum: flag,
    pattern: z.string(),
    min: z.number(),
    max: z.number(),
    conflicts: names,
    exactly_one_of: names,
    at_least_one_of: names,
    required_with: names,
    deprecated: z.string(),
    update: operation,
  })
  .partial();

const job = z.strictObject({
  at: z.string().optional(),
  poll: z.string(),
  unwrap: z.string().optional(),
  status: z.string(),
  done: names,
  failed: names.optional(),
  error: z.string().optional(),
  result: z.string().optional(),
});

const step = z
  .strictObject({
    operation,
    wrap: z.string(),
    unwrap: z.string(),
    match: names,
    parameters: z.record(z.string(), z.string()),
    query: z.record(z.string(), z.string()),
    headers: z.record(z.string(), z.string()),
    constants: z.record(z.string(), z.json()),
    mask: z.union([z.string(), z.literal(false)]),
    sends: z.enum(["whole", "overwrite", "merge_patch", "json_patch"]),
    job: z.union([job, z.literal(false)]),
  })
  .partial();

/** A step is written as its operation alone, or in full. */
const stepSetting = z.union([operation.transform((id): StepSettings => ({ operation: id })), step]);
const optionalStep = z.union([stepSetting, z.literal(false)]);

const resource = z
  .strictObject({
    name,
    exclude: flag,
    description: z.string(),
    notes: names,
    warnings: names,
    links: z.record(z.string(), z.string()),
    deprecated: z.string(),
    kind: z.enum(["owned", "singleton", "association"]),
    create: z.union([stepSetting.transform((one) => [one]), z.array(stepSetting).min(1)]),
    read: optionalStep,
    update: optionalStep,
    delete: optionalStep,
    on_destroy: z.enum(["forget", "refuse", "reset"]),
    key: z.string(),
    immutable: flag,
    status: z.union([
      z.strictObject({ field: z.string(), pending: names, failed: names.optional() }),
      z.literal(false),
    ]),
    timeouts: z.strictObject({ create: duration, read: duration, update: duration, delete: duration }).partial(),
    mutex: z.string(),
    id_format: z.string(),
    import_formats: names,
    gone: z.strictObject({ statuses, field: z.string(), values: names }).partial(),
    retry_statuses: statuses,
    fields: z.record(z.string(), field),
  })
  .partial();

const auth = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("bearer") }),
  z.strictObject({ type: z.literal("basic") }),
  z.strictObject({
    type: z.literal("api_key"),
    in: z.enum(["header", "query", "cookie"]).default("header"),
    name: z.string(),
    prefix: z.string().optional(),
    setting: name.optional(),
  }),
  z.strictObject({
    type: z.literal("oauth2"),
    token_url: z.string().optional(),
    discovery_url: z.string().optional(),
    scopes: names.optional(),
  }),
]);

const provider = z.strictObject({
  name: z.string().regex(/^[a-z][a-z0-9]*$/, "must be lower case letters and digits, starting with a letter"),
  namespace: z.string(),
  module: z.string(),
  description: z.string().optional(),
  endpoint: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  shared: z.record(z.string(), z.strictObject({ default: z.string().optional() })).optional(),
  auth: z.array(auth).optional(),
  credential_check: z.union([operation, z.literal(false)]).optional(),
});

export const configSchema = z.strictObject({
  version: z.literal(CONFIG_VERSION),
  spec: z.string(),
  overlays: names.optional(),
  provider,
  only: names.optional(),
  fields: z.record(z.string(), field).optional(),
  resources: z.record(z.string(), resource).optional(),
  data_sources: z
    .record(z.string(), resource.pick({ name: true, exclude: true, description: true, deprecated: true, fields: true }))
    .optional(),
});

export type Config = z.output<typeof configSchema>;
export type ProviderSettings = z.output<typeof provider>;
export type ResourceSettings = z.output<typeof resource>;
export type StepSettings = z.output<typeof step>;
export type FieldSettings = z.output<typeof field>;
export { field as fieldSchema, provider as providerSchema, resource as resourceSchema };
export const dataSourceSchema = resource.pick({
  name: true,
  exclude: true,
  description: true,
  deprecated: true,
  fields: true,
});
