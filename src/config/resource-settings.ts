import { z } from "zod";
import { faceOptions } from "./face-settings.js";
import { fieldSchema } from "./field-settings.js";
import { deletionPolicy, duration, flag, minVersion, name, names, operation, setting, statuses } from "./setting.js";
import { fieldUpdates, optionalStep, status, stepSchema, stepSetting } from "./step-settings.js";

export const resourceSchema = z
  .strictObject({
    name: setting(name, "Its name in Terraform, without the provider's prefix.", "gadget"),
    exclude: setting(
      flag,
      "Leaves it out of the provider. `false` adds one that tfsmith generates only on request.",
      true,
    ),
    description: setting(
      z.string(),
      "Its description in the docs, in place of the spec's.",
      "A widget in the catalogue.",
    ),
    notes: setting(names, "Notes to show on its page in the docs.", ["Widgets are billed by the hour."]),
    warnings: setting(names, "Warnings to show on its page in the docs.", ["Destroying a widget deletes its parts."]),
    links: setting(
      z.record(z.string(), z.string()),
      "Links to show on its page in the docs, each as a title and a URL.",
      { "API guide": "https://acme.example/widgets" },
    ),
    deprecated: setting(z.string(), "Deprecates it. Those who use it see this warning.", "Use acme_gadget instead."),
    kind: setting(
      z.enum(["owned", "singleton", "association"]),
      "An `owned` object is created and deleted. A `singleton` always exists, as an account's settings do. An `association` links two other objects.",
      "singleton",
    ),
    create: setting(
      z.union([stepSetting.transform((one) => [one]), z.array(stepSetting).min(1)]),
      "The operation that creates the object, or a list of them if it can be created at several paths. Under a name that tfsmith has not found, this adds a resource.",
      "POST /widgets",
    ),
    read: setting(
      optionalStep,
      "The operation that reads the object. With `false` it is never read, so drift goes unnoticed.",
      { operation: "GET /widgets/{id}", unwrap: "data" },
    ),
    update: setting(
      optionalStep,
      "The operation that updates the object. With `false` a change replaces it, unless `field_updates` or the field's own `update` covers that change.",
      "PATCH /widgets/{id}",
    ),
    field_updates: setting(
      fieldUpdates,
      "The operations that each change only some properties, such as a resize. A list names all of them. A map by operation adds one with `true`, drops one with `false`, or gives it settings.",
      { "POST /widgets/{id}/resize": true },
    ),
    delete: setting(
      optionalStep,
      "The operation that deletes the object. `false` says that there is none.",
      "POST /widgets/{id}/remove",
    ),
    list: setting(
      z.union([operation, z.array(operation), z.literal(false)]),
      "The GET operation that lists these objects, or several of them. `false` says that there is none.",
      "GET /widget-index",
    ),
    lookup: setting(
      z.union([
        z
          .strictObject({
            by: setting(names.min(1), "The properties that can identify an object, the most usual first.", [
              "name",
              "slug",
            ]),
            within: setting(names, "The properties that narrow a search, but do not identify an object alone.", [
              "region",
            ]),
            using: setting(
              z.array(operation).min(1),
              "The operations to search with: lists, and reads that take one of those properties.",
              ["GET /widgets"],
            ),
          })
          .partial(),
        z.literal(false),
      ]),
      "How a data source or an import finds an object by its name or the like. With `false`, only the key finds it.",
      { by: ["name"] },
    ),
    on_destroy: setting(
      z.enum(["forget", "refuse", "reset"]),
      "What a destroy does in place of deleting. `forget` only removes the object from the state, `refuse` fails, and `reset` undoes the values that were configured.",
      "forget",
    ),
    adopt_existing: setting(flag, "Makes a create take over an object that already exists, and not fail.", true),
    key: setting(
      z.string(),
      "The property that identifies the object. It fills the last parameter of the object's path, such as `{widget}` in `/widgets/{widget}`.",
      "slug",
    ),
    immutable: setting(
      flag,
      "Makes every change replace the object, except a change to a field that has an `update` of its own.",
      true,
    ),
    status: setting(status, "The status that the provider waits for after a write. With `false`, it does not wait.", {
      field: "state",
      pending: ["creating"],
    }),
    timeouts: setting(
      z
        .strictObject({
          create: setting(duration, "How long a create may take.", "30m"),
          read: setting(duration, "How long a read may take.", "2m"),
          update: setting(duration, "How long an update may take.", "1h30m"),
          delete: setting(duration, "How long a delete may take.", "10m"),
          lag: setting(
            duration,
            "How long the API may take to show a write in its reads. The default is 1m after an update, and 30s after a create or a delete.",
            "5m",
          ),
          block: setting(flag, "Makes users write `timeouts` as a block, and not as an attribute.", true),
        })
        .partial(),
      "The resource's default timeouts.",
      { create: "30m", delete: "10m" },
    ),
    mutex: setting(
      z.string(),
      "The name of a lock, in which `{name}` stands for an attribute. The provider never makes two writes at once that have the same lock.",
      "zone/{zone_id}",
    ),
    id_format: setting(
      z.string(),
      "Adds a read-only attribute `id` of this form, in which `{name}` stands for an attribute.",
      "{team}/{login}",
    ),
    import_formats: setting(
      names,
      "More forms of the import ID to accept, in which `{name}` stands for an attribute.",
      ["{team}:{login}"],
    ),
    gone: setting(
      z
        .strictObject({
          statuses: setting(statuses, "More HTTP status codes by which a read says that the object is gone.", [403]),
          field: setting(
            z.string(),
            "The path to a property that marks the object as deleted. An empty string turns off one that tfsmith inferred.",
            "state",
          ),
          values: setting(
            names,
            "The values of that property that mean deleted. By default, any value that is not empty does.",
            ["archived"],
          ),
        })
        .partial(),
      "How the API says that an object has been deleted, besides with a 404 or a 410.",
      { field: "state", values: ["archived"] },
    ),
    retry_statuses: setting(
      statuses,
      "More HTTP status codes after which the provider retries this resource's requests.",
      [409],
    ),
    renamed_from: setting(
      z.union([name, z.literal(false)]),
      "The resource's name in your last release. The old name keeps working, with a warning. `false` says that the resource is new.",
      "gizmo",
    ),
    min_version: minVersion,
    iam: setting(
      flag,
      "With `false`, an IAM policy stays one plain resource, and does not become the three for a policy, a binding and a member.",
      false,
    ),
    exclusive_set: setting(
      flag,
      "For an association, whether there is also a resource `NAME_set`, which manages all the associations of one object and removes any others.",
      true,
    ),
    deletion_policy: setting(
      deletionPolicy,
      "Adds the attribute `deletion_policy`, with this default. Users set it to `prevent` to make a destroy fail, or to `abandon` to leave the object in the API.",
      "prevent",
    ),
    handwritten: setting(
      flag,
      "Says that the resource is declared in a Go file of your own. `tfsmith eject` sets this.",
      true,
    ),
    ...faceOptions,
    fields: setting(
      z.record(z.string(), fieldSchema),
      "Settings for its attributes, each under the path of a property or under a pattern.",
      { region: { immutable: true } },
    ),
  })
  .partial();

export const dataSourceSchema = resourceSchema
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
    read: setting(stepSchema.pick({ unwrap: true }).optional(), "Settings for the operation that it calls.", {
      unwrap: "data",
    }),
    items: setting(
      name.optional(),
      "For a data source that returns a list, the name of the attribute that holds the elements. The default is `items`.",
      "widgets",
    ),
  });

export type ResourceSettings = z.output<typeof resourceSchema> & Pick<z.output<typeof dataSourceSchema>, "items">;
