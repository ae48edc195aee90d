import { z } from "zod";
import { blockSchema } from "./face-settings.js";
import { flag, minVersion, name, names, operation, setting } from "./setting.js";
import { listCall } from "./step-settings.js";

export const fieldSchema = z
  .strictObject({
    name: setting(
      name,
      "The name of the attribute in Terraform. By default, it is the property's name in snake case.",
      "display_name",
    ),
    description: setting(
      z.string(),
      "The attribute's description in the docs, in place of the spec's.",
      "The name that customers see.",
    ),
    type: setting(
      z.enum(["string", "integer", "number", "boolean", "json", "dynamic", "file"]),
      "The attribute's type, in place of the spec's. `json` is a string of JSON in which formatting is no change, `dynamic` takes any Terraform value, and `file` is an upload.",
      "json",
    ),
    exclude: setting(flag, "Leaves the property out of the provider.", true),
    required: setting(flag, "Makes the attribute required, or with `false` optional.", true),
    output: setting(flag, "Makes the attribute read-only, for a property that only the API sets.", true),
    computed: setting(
      flag,
      "With `false`, an optional attribute is null unless it is configured, and never shows the API's value.",
      false,
    ),
    block: setting(
      blockSchema,
      "Makes an object, or a list of objects, a nested block in place of a nested attribute.",
      "list",
    ),
    immutable: setting(
      flag,
      "Makes a change to the attribute replace the object. With `false`, the update sends it.",
      true,
    ),
    on_change: setting(
      z.enum(["replace", "refuse"]),
      "What happens when a change needs a new object: `replace` replaces the object, and `refuse` fails the plan.",
      "refuse",
    ),
    sensitive: setting(flag, "Hides the value in plans, logs and errors.", true),
    url_only: setting(flag, "Sends the value only as a parameter in the URL, and never in a request body.", true),
    never_read: setting(
      flag,
      "Says that the API never returns the value, as with a password. The state keeps what was configured.",
      true,
    ),
    rewritten: setting(
      flag,
      "Says that the API stores the value in a form of its own, such as `my-post` for `My Post!`. What it returns after a write is then no diff.",
      true,
    ),
    create_option: setting(
      flag,
      "Says that the value only matters during the create, as `send_invite` does. A later change is stored in the state, and sends nothing.",
      true,
    ),
    cleared_if_omitted: setting(
      flag,
      "Says that the API clears the value when an update leaves it out. Every update then sends it, even if the API never returns it.",
      true,
    ),
    read_as: setting(
      z.string(),
      "The path to the value in a response, if that differs from its path in the create's request.",
      "owner.id",
    ),
    update_as: setting(
      z.string(),
      "The path to the value in the update's request, if that differs from its path in the create's.",
      "new_name",
    ),
    expand: setting(
      flag,
      "Keeps every property of another object that is embedded here. By default, only its keys and its name are kept.",
      true,
    ),
    volatile: setting(
      flag,
      "Says that this read-only attribute changes with every update, as `updated_at` does. The plan of an update shows it as known after apply.",
      true,
    ),
    changes_with: setting(
      names,
      "The top-level properties that this read-only attribute depends on. When one of them changes, the plan shows it as known after apply.",
      ["name"],
    ),
    default: setting(
      z.json(),
      "The value that the provider sends when the attribute is removed from a configuration.",
      30,
    ),
    constant: setting(z.json(), "A value that the provider always sends. The property then has no attribute.", "v2"),
    send_empty: setting(
      flag,
      'Whether the provider sends an empty value, such as `""` or `[]`, or leaves the property out.',
      true,
    ),
    nullable: setting(flag, "Makes the provider clear the property by sending null, and not an empty value.", true),
    only_if_configured: setting(
      flag,
      "Sends the property only when it is configured. By default, an update sends back the value that the API has.",
      true,
    ),
    collection: setting(
      z.enum(["set", "ordered", "unordered"]),
      "Whether an array is a `set`, a list whose order matters (`ordered`), or a list in which another order is no change (`unordered`).",
      "ordered",
    ),
    key: setting(
      z.string(),
      "For an array of objects, the property that identifies each one. The provider matches the API's elements to the configured ones by it.",
      "port",
    ),
    keyed_by: setting(
      name,
      "Turns a map of objects into a set of objects. Each gets an attribute of this name, which holds its key in the map.",
      "pool_name",
    ),
    flatten: setting(
      flag,
      "Makes the properties of a nested object attributes of its parent, so that `spec.size` becomes `size`.",
      true,
    ),
    invert: setting(flag, "Shows a boolean as its opposite, such as the API's `disabled` as `enabled`.", true),
    time_format: setting(
      z.enum(["rfc3339", "local", "epoch_seconds", "epoch_millis", "none"]),
      "How the API writes a time. In Terraform it is always RFC 3339. `none` says that the value is not a time.",
      "epoch_seconds",
    ),
    encoding: setting(
      z.enum(["base64", "octal"]),
      'With `base64`, users write plain text and the API gets it encoded. With `octal`, users write text such as `"0644"` and the API gets the number.',
      "base64",
    ),
    compare: setting(
      z.enum(["exact", "case", "json", "trailing_dot"]),
      "Which difference between two strings is no change: their case, the formatting of JSON, or a dot at the end.",
      "case",
    ),
    enum: setting(
      z.array(z.union([z.string(), z.number()])),
      "The values that the API accepts. Another value gives a warning.",
      ["small", "large"],
    ),
    strict_enum: setting(flag, "Makes a value that is not in the enum an error, and not a warning.", true),
    pattern: setting(z.string(), "A regular expression (RE2) that the value must match.", "^[a-z][a-z0-9-]*$"),
    min: setting(z.number(), "The minimum of a number, of a string's length, or of a collection's size.", 1),
    max: setting(z.number(), "The maximum of a number, of a string's length, or of a collection's size.", 65535),
    conflicts: setting(
      names,
      "The properties that cannot be set together with this one, each by its name or its path.",
      ["expires_at"],
    ),
    exactly_one_of: setting(names, "Exactly one of this property and those listed must be set.", [
      "interval",
      "window.day",
    ]),
    at_least_one_of: setting(names, "At least one of this property and those listed must be set.", ["phone"]),
    required_with: setting(names, "The properties that must be set whenever this one is.", ["time_zone"]),
    deprecated: setting(
      z.string(),
      "Deprecates the attribute. Those who set it see this warning.",
      "Use size instead.",
    ),
    update: setting(
      operation,
      "The operation that changes this property, if the resource's update does not.",
      "POST /servers/{id}/resize",
    ),
    list_update: setting(
      z.union([
        z
          .array(z.union([operation, listCall]))
          .min(1)
          .max(3),
        z.literal(false),
      ]),
      "The operations that change this array: one that takes the whole array, or those that add, remove and change one element. `false` says that there are none.",
      ["POST /servers/{id}/attach_network", "POST /servers/{id}/detach_network"],
    ),
    refers: setting(
      z.union([
        z.string().regex(/^[^.\s]+(\.[^.\s]+)?$/, "must be written RESOURCE or RESOURCE.FIELD"),
        z.literal(false),
      ]),
      "The resource whose key this property holds, or `RESOURCE.FIELD` if it holds another of that resource's properties. Examples and tests then refer to it. `false` says that it is no reference.",
      "team.name",
    ),
    sent_with: setting(
      names,
      "For the key of an association: more properties to send with it, which the provider reads from the object that the key names.",
      ["name"],
    ),
    write_only: setting(
      flag,
      "Whether a write-only attribute, `NAME_wo`, is added beside this one, so that the value can stay out of the state. A sensitive string has one by default. A nested object cannot have one.",
      true,
    ),
    additive: setting(
      flag,
      "Makes Terraform manage only the keys of a map that are configured, and leave the others alone. Maps named `labels` and `annotations` are so by default.",
      true,
    ),
    server_keys: setting(flag, "Says that the API adds keys of its own to a map. Those keys then cause no diff.", true),
    min_version: minVersion,
    renamed_from: setting(
      z.union([z.string(), z.literal(false)]),
      "The attribute's name in your last release, or its path if it has moved. The old name keeps working, with a warning. `false` says that the attribute is new.",
      "title",
    ),
  })
  .partial();

export type FieldSettings = z.output<typeof fieldSchema>;
