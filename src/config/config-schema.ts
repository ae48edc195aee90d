import { z } from "zod";
import { blockSchema, faceOptions, providerFaceOptions } from "./face-settings.js";
import { oldProviderSchema } from "./moving-settings.js";
import { publishSchema } from "./publish-settings.js";
import { takeoverSchema } from "./takeover-settings.js";
import { testSchema, testsSchema } from "./test-settings.js";

export const CONFIG_VERSION = 1;

const name = z.string().regex(/^[a-z_][a-z0-9_]*$/, "must be lower case letters, digits and underscores");
const names = z.array(z.string());
const flag = z.boolean();
const operation = z.string().regex(/^[A-Z]+ \//, "must be written METHOD /path");
const duration = z.string().regex(/^(\d+(ms|s|m|h))+$/, "must be a duration such as 30s, 10m or 1h30m");
const minVersion = z.enum(["stable", "beta"]).describe("With beta, only the beta provider has it.");
const deletionPolicy = z.enum(["delete", "prevent", "abandon"]);
const statuses = z.array(z.int().min(100).max(599));

const job = z.strictObject({
  at: z
    .string()
    .optional()
    .describe("The dotted place of the job in the write's response. The default is the whole response."),
  poll: z.string().describe("The path, or GET operation, that reads the job. {name} is a property of the job."),
  unwrap: z.string().optional().describe("The dotted place of the job in the response to a poll."),
  status: z.string().describe("The dotted place of the status within the job."),
  done: names.describe("The statuses that mean success."),
  failed: names.optional().describe("The statuses that mean failure."),
  error: z.string().optional().describe("The dotted place of an error within the job."),
  result: z.string().optional().describe("The dotted place of the finished object within the job."),
});

const status = z.union([
  z.strictObject({
    field: z.string().describe("The dotted place of the status."),
    pending: names.describe("The values that mean work is under way."),
    failed: names.optional().describe("The values that mean failure."),
  }),
  z.literal(false),
]);

/** What any call may wait for, and when it is repeated. */
const waits = {
  job: z.union([job, z.literal(false)]).describe("The job that the call answers with, or false for none."),
  status: status.describe("The field to wait on after this call instead of the resource's, or false for none."),
  timeout: duration.describe("The limit for this one call of an update, its retries and waits included."),
  retry_statuses: statuses.describe("Further HTTP statuses after which this call is repeated."),
};

const listCall = z
  .strictObject(waits)
  .partial()
  .extend({ operation: operation.describe("The operation, as METHOD /path.") });

const field = z
  .strictObject({
    name: name.describe("The attribute's name in Terraform."),
    description: z.string().describe("Its text in the docs."),
    type: z
      .enum(["string", "integer", "number", "boolean", "json", "dynamic", "file"])
      .describe("Its type. json is a string compared by meaning; dynamic is any Terraform value; file is an upload."),
    exclude: flag.describe("Leaves the field out of the provider."),
    required: flag.describe("Whether it must be configured."),
    output: flag.describe("Whether the server alone sets it."),
    computed: flag.describe("False says that the server never fills it in, so it is empty unless it is configured."),
    block: blockSchema.describe("Makes an object or a list of objects a nested block: a list, a set or a single one."),
    immutable: flag.describe("Whether a change replaces the object."),
    on_change: z
      .enum(["replace", "refuse"])
      .describe("Whether a change that needs a new object replaces the old one, or fails the plan."),
    sensitive: flag.describe("Whether it is hidden in plans, logs and errors."),
    url_only: flag.describe("It goes in the URL and in no body."),
    never_read: flag.describe("Reads do not return it, so the configured value is kept."),
    rewritten: flag.describe("The server stores it in a form of its own, so its answer to a write is never a diff."),
    create_option: flag.describe("It describes the act of creating, so a change is stored and sends nothing."),
    cleared_if_omitted: flag.describe("An update that omits it clears it, so it is sent although it is never read."),
    read_as: z.string().describe("Its dotted place in a response, where that differs."),
    update_as: z.string().describe("Its dotted place in an update, where that differs."),
    expand: flag.describe("Keeps every field of an embedded object, not only its keys and name."),
    volatile: flag.describe("Whether this output moves with every update."),
    changes_with: names.describe("The top-level fields whose change moves this output."),
    default: z.json().describe("The value that it returns to when it is removed from a configuration."),
    constant: z.json().describe("A value that is always sent. The field is then no attribute."),
    send_empty: flag.describe("Whether an empty value is sent or left out."),
    nullable: flag.describe("Whether it is cleared with null, and not with an empty value."),
    only_if_configured: flag.describe("It is sent only when configured, never echoed from a read."),
    collection: z
      .enum(["set", "ordered", "unordered"])
      .describe("Whether a list is a set, a list whose order counts, or one whose order does not."),
    key: z.string().describe("The field that tells the objects of a list apart."),
    keyed_by: name.describe("Makes a map a set of objects, with the map's key in an attribute of this name."),
    flatten: flag.describe("Lifts an object's fields into its parent."),
    invert: flag.describe("Shows a boolean as its opposite."),
    time_format: z
      .enum(["rfc3339", "local", "epoch_seconds", "epoch_millis", "none"])
      .describe("How a time is written on the wire. Terraform always sees RFC 3339."),
    encoding: z
      .enum(["base64", "octal"])
      .describe("With base64, the API has the text encoded. With octal, Terraform has the API's number as octal text."),
    compare: z
      .enum(["exact", "case", "json", "trailing_dot"])
      .describe("A difference between two strings that is no change."),
    enum: z.array(z.union([z.string(), z.number()])).describe("The known values."),
    strict_enum: flag.describe("Whether another value is an error instead of a warning."),
    pattern: z.string().describe("A regular expression (RE2) that the value must match."),
    min: z.number().describe("The least number, length of a string or size of a collection."),
    max: z.number().describe("The greatest number, length of a string or size of a collection."),
    conflicts: names.describe("Fields that cannot be set with this one, each by its name or a dotted path."),
    exactly_one_of: names.describe("Fields of which, with this one, exactly one must be set."),
    at_least_one_of: names.describe("Fields of which, with this one, at least one must be set."),
    required_with: names.describe("Fields that must be set when this one is."),
    deprecated: z.string().describe("The warning shown when it is used."),
    update: operation.describe("The operation that changes this field, as METHOD /path."),
    list_update: z
      .union([
        z
          .array(z.union([operation, listCall]))
          .min(1)
          .max(3),
        z.literal(false),
      ])
      .describe(
        "The call that takes this whole list, or those that add, remove and change an element, or false for none.",
      ),
    refers: z
      .union([
        z.string().regex(/^[^.\s]+(\.[^.\s]+)?$/, "must be written RESOURCE or RESOURCE.FIELD"),
        z.literal(false),
      ])
      .describe("The resource whose key it holds, or RESOURCE.FIELD for another of its fields, or false for none."),
    sent_with: names.describe(
      "For a link's key: the fields that are read from the object that it names, and sent too.",
    ),
    write_only: flag.describe(
      "Whether an input with no fields of its own has a write-only twin. A secret string has one by default.",
    ),
    additive: flag.describe("Whether a map is managed key by key, as labels and annotations are by default."),
    server_keys: flag.describe("Whether the server adds keys of its own to a map, which then cause no diff."),
    min_version: minVersion,
    renamed_from: z
      .union([z.string(), z.literal(false)])
      .describe("The name that it was released under, or its dotted path if it has moved. False says that it is new."),
  })
  .partial();

const step = z
  .strictObject({
    operation: operation.describe("The operation, as METHOD /path."),
    wrap: z.string().describe('The object\'s dotted place in the request. "-" is a list of one.'),
    unwrap: z.string().describe("The dotted place of the object, or of the list, in the response."),
    match: names.describe("The fields that pick the object out of a list."),
    parameters: z.record(z.string(), z.string()).describe("From a parameter's name to the field that supplies it."),
    query: z.record(z.string(), z.string()).describe("Constant query parameters."),
    headers: z.record(z.string(), z.string()).describe("Constant headers."),
    constants: z.record(z.string(), z.json()).describe("Fields with fixed values, set inside the wrapped object."),
    mask: z
      .union([z.string(), z.literal(false)])
      .describe("The parameter that lists the changed fields: query:NAME, body:NAME, a bare name, or false for none."),
    sends: z
      .enum(["whole", "overwrite", "merge_patch", "json_patch"])
      .describe("What an update carries: the whole object, one that overwrites all else, or only the changes."),
    ...waits,
    key_at: z
      .union([z.string(), z.literal(false)])
      .describe(
        "The dotted place of the new object's key in a create's response, or false to look for it at run time.",
      ),
    allow_unkeyed: flag.describe("Allows an update or a delete whose request does not carry the object's own key."),
  })
  .partial();

/** A step is written as its operation alone, or in full. */
const stepSetting = z.union([operation.transform((id): StepSettings => ({ operation: id })), step]);
const optionalStep = z.union([stepSetting, z.literal(false)]);

/** By operation. With false at `OTHERS`, there are none but those that are named. */
export type FieldUpdates = Record<string, StepSettings | false>;
export const OTHERS = "*";

/** What `field_updates` holds when it is written as a list of steps. */
export function onlyFieldUpdates(steps: readonly StepSettings[]): FieldUpdates {
  return { ...Object.fromEntries(steps.map(({ operation, ...rest }) => [operation, rest])), [OTHERS]: false };
}

const fieldUpdates = z.union([
  z
    .array(stepSetting.refine((one) => one.operation !== undefined, 'needs an "operation".'))
    .transform(onlyFieldUpdates),
  z.record(z.string(), z.union([step, flag.transform((isUsed): StepSettings | false => isUsed && {})])),
]);

const resource = z
  .strictObject({
    name: name.describe("Its name in Terraform, without the provider's."),
    exclude: flag.describe("Leaves it out of the provider."),
    description: z.string().describe("Its text in the docs."),
    notes: names.describe("Notes for its page in the docs."),
    warnings: names.describe("Warnings for its page in the docs."),
    links: z.record(z.string(), z.string()).describe("Links for its page in the docs, from title to URL."),
    deprecated: z.string().describe("The warning shown when it is used."),
    kind: z
      .enum(["owned", "singleton", "association"])
      .describe("Whether it is made by its create call, is always there, or links two other objects."),
    create: z
      .union([stepSetting.transform((one) => [one]), z.array(stepSetting).min(1)])
      .describe("The step that creates it, or a list of them. Under a new key, this declares a resource."),
    read: optionalStep.describe("The step that reads it, or false for none."),
    update: optionalStep.describe(
      "The step that updates it, or false for no update call but those that its fields or field_updates name.",
    ),
    field_updates: fieldUpdates.describe(
      "The steps that each change only some fields. A list states them all; a map by operation changes, adds or drops single ones.",
    ),
    delete: optionalStep.describe("The step that deletes it, or false for none."),
    list: z
      .union([operation, z.array(operation), z.literal(false)])
      .describe("The GET that lists its objects, a list of them, or false for none."),
    lookup: z
      .union([
        z
          .strictObject({
            by: names.min(1).describe("The natural keys, such as a name, the most usual first."),
            within: names.describe("The fields that only narrow a search, such as a region."),
            using: z.array(operation).min(1).describe("The lists to search, and the reads that take a natural key."),
          })
          .partial(),
        z.literal(false),
      ])
      .describe("How its data source and an import find an object without its key, or false for by the key alone."),
    on_destroy: z
      .enum(["forget", "refuse", "reset"])
      .describe("What destroy does instead of deleting: forget it, fail, or undo the configured values."),
    adopt_existing: flag.describe("A create takes over an object that is already there, instead of failing."),
    key: z.string().describe("The field that fills the last parameter of its path."),
    immutable: flag.describe("Every change replaces it, except to fields with their own update."),
    status: status.describe("The field to wait on after a write, or false for none."),
    timeouts: z
      .strictObject({
        create: duration.describe("The limit for creating."),
        read: duration.describe("The limit for reading."),
        update: duration.describe("The limit for updating."),
        delete: duration.describe("The limit for deleting."),
        lag: duration.describe(
          "How long a read may take to show a write. The default is 1m after an update, and 30s after a create or a delete.",
        ),
        block: flag.describe("Whether users write timeouts as a block, and not as an attribute."),
      })
      .partial()
      .describe("How long each step may take, such as 30s or 1h30m."),
    mutex: z.string().describe("A template such as zone/{zone_id}. Writes whose mutexes come out equal never overlap."),
    id_format: z.string().describe("A template that gives the value of an output named id."),
    import_formats: names.describe("Further forms of the import ID, as templates."),
    gone: z
      .strictObject({
        statuses: statuses.describe("HTTP statuses that mean the object is gone."),
        field: z.string().describe("The dotted place of a soft-delete mark. Empty text drops an inferred one."),
        values: names.describe("The values that mark it deleted. The default is any that is not empty."),
      })
      .partial()
      .describe("Signs of deletion besides 404 and 410."),
    retry_statuses: statuses.describe("Further HTTP statuses after which a call is repeated."),
    renamed_from: z
      .union([name, z.literal(false)])
      .describe("The name that it was released under. False says that it is new."),
    min_version: minVersion,
    iam: flag.describe("False keeps an access policy as one plain resource."),
    exclusive_set: flag.describe(
      "Whether a link also gives NAME_set, a resource that owns all the links of an object.",
    ),
    deletion_policy: deletionPolicy.describe("Adds the attribute deletion_policy, with this default."),
    handwritten: flag.describe("Its declaration is in a file of your own, as `tfsmith eject` leaves it."),
    ...faceOptions,
    fields: z.record(z.string(), field).describe("Settings by dotted field path or pattern."),
  })
  .partial();

const auth = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("bearer").describe("A bearer token."),
  }),
  z.strictObject({
    type: z.literal("basic").describe("A username and a password."),
  }),
  z.strictObject({
    type: z.literal("digest").describe("A username and a password, by HTTP digest authentication."),
  }),
  z.strictObject({
    type: z.literal("api_key").describe("A fixed key."),
    in: z.enum(["header", "query", "cookie"]).default("header").describe("Where the key goes."),
    name: z.string().describe("The name of the header, query parameter or cookie."),
    prefix: z.string().optional().describe("Text that stands before the key."),
    setting: name.optional().describe("The provider argument that holds the key."),
  }),
  z.strictObject({
    type: z.literal("oauth2").describe("OAuth 2 tokens."),
    token_url: z.string().optional().describe("The URL that issues tokens."),
    refresh_url: z.string().optional().describe("The URL that takes refresh tokens, if it is not the token URL."),
    discovery_url: z.string().optional().describe("The OpenID Connect document that names the token URL."),
    scopes: names.optional().describe("The scopes to ask for."),
  }),
]);

const provider = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z][a-z0-9]*$/, "must be lower case letters and digits, starting with a letter")
    .describe("The provider's name, which prefixes its types and environment variables."),
  namespace: z.string().describe("Its namespace in the registry."),
  module: z.string().describe("The path of its Go module."),
  description: z.string().optional().describe("Its text in the docs."),
  endpoint: z.string().optional().describe("The default base URL."),
  servers: z
    .record(name, z.string().regex(/^(https?:\/\/.|[/{])/i, "must be a URL, or a path on the endpoint's host"))
    .optional()
    .describe("The default URLs of the servers beside the endpoint, by their arguments in the provider block."),
  routes: z
    .record(
      z.string(),
      z.strictObject({
        server: name.optional().describe("The argument that holds their base URL: endpoint, or another server's."),
        credentials: names.optional().describe("What they take: the arguments of tokens, and basic, digest or oauth2."),
      }),
    )
    .optional()
    .describe("Where operations go, and with which credentials. A key is an operation, in which * is any text."),
  headers: z.record(z.string(), z.string()).optional().describe("Headers that go with every request."),
  shared: z
    .record(
      z.string(),
      z.strictObject({
        default: z.string().optional().describe("The value when none is configured."),
      }),
    )
    .optional()
    .describe("Parameters that may be set once in the provider block, by name."),
  auth: z.array(auth).optional().describe("The ways to authenticate, the preferred one first, instead of the spec's."),
  deletion_policy: deletionPolicy
    .optional()
    .describe("Adds the attribute deletion_policy to every resource, with this default."),
  credential_check: z
    .union([operation, z.literal(false)])
    .optional()
    .describe("A GET that needs credentials, called before an object is believed gone, or false for none."),
  ...providerFaceOptions,
});

export const dataSourceSchema = resource
  .pick({
    name: true,
    exclude: true,
    description: true,
    deprecated: true,
    min_version: true,
    lookup: true,
    aliases: true,
    id_format: true,
    schema_version: true,
    local_attributes: true,
    fields: true,
  })
  .extend({
    read: step.pick({ unwrap: true }).optional().describe("Settings of its read step."),
    items: name
      .optional()
      .describe("For a list, the name of the attribute that holds its elements. The default is items."),
  });

export const observedSchema = z
  .strictObject({
    key: resource.shape.key,
    create: step.pick({ wrap: true, unwrap: true, key_at: true }).describe("Settings of its create step."),
    read: step.pick({ unwrap: true }).describe("Settings of its read step."),
    update: step.pick({ sends: true, wrap: true }).describe("Settings of its update step."),
    gone: resource.shape.gone,
    defaults: z.record(z.string(), z.json()).describe("The `default` of each field, by its dotted path."),
    fields: resource.shape.fields,
    tests: testSchema.omit({ skip: true }).describe("Test values that the server accepts."),
    server: z
      .strictObject({
        upsert: flag.describe("A second create lands on the first one's object."),
        ignores_delete: flag.describe("A delete is accepted and removes nothing, so no live test makes the object."),
        keeps_name: flag.describe("A deleted object's name stays taken, so the test does not use one twice."),
        resets: names.describe("The fields that an update clears when it omits them."),
        folds: z.record(z.string(), z.enum(["lower", "upper"])).describe("The case that each field is turned to."),
      })
      .partial()
      .describe("Behaviour that the provider copes with anyway, and that the mock copies."),
  })
  .partial()
  .transform(({ defaults = {}, ...observed }) => {
    const entries = Object.entries(defaults).map(
      ([path, value]) => [path, { ...observed.fields?.[path], default: value }] as const,
    );
    return entries.length > 0
      ? { ...observed, fields: { ...observed.fields, ...Object.fromEntries(entries) } }
      : observed;
  });

const addedOperationSchema = z.strictObject({
  like: operation.describe("The operation of the spec that gives its query, headers, bodies and security."),
  takes: z.string().optional().describe("The name of the schema of its request, where that differs."),
  returns: z.string().optional().describe("The name of the schema of its response, where that differs."),
});

export const configSchema = z.strictObject({
  version: z.literal(CONFIG_VERSION).describe("The version of this file's format."),
  spec: z.string().describe("The path or URL of the API description."),
  beta_spec: z.string().optional().describe("The path of a second description, which the beta provider is made from."),
  overlays: names.optional().describe("OpenAPI Overlay files, applied to the spec in order."),
  allow_external_refs: flag
    .optional()
    .describe("Lets the spec's $refs leave its folder or host. `--allow-external-refs` writes it."),
  provider: provider.describe("The provider's identity and connection."),
  only: names.optional().describe("Generates only the resources and data sources whose names match these patterns."),
  reads: z
    .enum(["related", "all"])
    .optional()
    .describe(
      "Which reads are data sources: the resources' lists and the catalogues that their inputs refer to, or all. `init` writes related, and the default is all.",
    ),
  fields: z
    .record(z.string(), field)
    .optional()
    .describe("Field settings for many resources, by a pattern of RESOURCE.FIELD."),
  resources: z
    .record(z.string(), resource)
    .optional()
    .describe("Settings by resource, each under the name that it was first given."),
  data_sources: z
    .record(z.string(), dataSourceSchema)
    .optional()
    .describe("Settings by data source, each under the name that it was first given."),
  operations: z
    .record(z.string(), addedOperationSchema)
    .optional()
    .describe("Operations that the API has and the spec lacks, by METHOD /path."),
  objects: z
    .record(z.string(), flag)
    .optional()
    .describe("Whether a create whose name suggests an action or an event makes an object, by METHOD /path."),
  actions: z.record(name, operation).optional().describe("The operations to offer as actions, by name."),
  ephemerals: z
    .record(name, z.union([operation, z.literal(false)]))
    .optional()
    .describe("The operations to offer as ephemeral resources, by name, or false for one that is inferred."),
  new_objects: z
    .enum(["ask", "include", "exclude"])
    .optional()
    .describe("What becomes of objects that the last release lacks. The default is ask."),
  keep_removed: flag.optional().describe("Keeps what leaves the spec, as deprecated, until the next major version."),
  takeover: takeoverSchema
    .optional()
    .describe("What becomes of the parts of an adopted provider that were not taken over, by name or pattern."),
  old_code: z
    .array(oldProviderSchema)
    .min(1)
    .optional()
    .describe("The hand-written provider to serve in the same binary, or each of its parts if it is muxed."),
  tests: testsSchema.optional().describe("What the generated tests use, by resource."),
  publish: publishSchema.optional().describe("Where the provider is published, and how its workflows get tfsmith."),
  observed: z
    .record(z.string(), observedSchema)
    .optional()
    .describe("What `tfsmith probe` saw, by resource. Every other setting wins over it."),
});

export type Config = z.output<typeof configSchema>;
export type ProviderSettings = z.output<typeof provider>;
export type ResourceSettings = z.output<typeof resource> & Pick<z.output<typeof dataSourceSchema>, "items">;
export type StepSettings = z.output<typeof step>;
export type FieldSettings = z.output<typeof field>;
export {
  auth as authSchema,
  field as fieldSchema,
  job as jobSchema,
  provider as providerSchema,
  resource as resourceSchema,
  step as stepSchema,
};
