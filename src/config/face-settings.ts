// The settings that give a provider the names and the schema that an earlier one had.
import { z } from "zod";
import { moveSourceSchema } from "./moving-settings.js";
import { flag, name, setting } from "./setting.js";

const dottedPath = z.string().regex(/^[a-z_]\w*(\.[a-z_]\w*)*$/, "must be a dotted path of names in Terraform");

const isType = (text: string): boolean => {
  const element = /^(?:list|set|map)\((.*)\)$/.exec(text)?.[1];
  return element ? element !== "dynamic" && isType(element) : /^(string|number|bool|dynamic|object)$/.test(text);
};
const type = z.string().refine(isType, "must be string, number, bool, dynamic, object, list(T), set(T) or map(T)");

export const blockSchema = z.union([z.enum(["list", "set", "single"]), z.literal(false)]);

export const localAttributeSchema = z.strictObject({
  type: setting(
    type,
    "Its type: `string`, `number`, `bool`, `dynamic`, `object`, `list(T)`, `set(T)` or `map(T)`.",
    "list(string)",
  ),
  block: setting(blockSchema.optional(), "Makes it a nested block in place of a nested attribute.", "list"),
  required: setting(flag.optional(), "Makes it required.", true),
  output: setting(flag.optional(), "Makes it read-only, for a hook to set.", true),
  sensitive: setting(flag.optional(), "Hides its value in plans, logs and errors.", true),
  description: setting(z.string().optional(), "Its description in the docs.", "Whether to wait for the first backup."),
  deprecated: setting(
    z.string().optional(),
    "Deprecates it. Those who set it see this warning.",
    "This has no effect any more.",
  ),
});

export type LocalAttribute = z.output<typeof localAttributeSchema>;
export type LocalAttributes = Record<string, LocalAttribute>;

const localAttributes = z.record(
  dottedPath,
  z.union([type.transform((one): LocalAttribute => ({ type: one })), localAttributeSchema]),
);

export const faceOptions = {
  aliases: setting(z.array(name), "More names for the same type in Terraform. They give no warning.", ["gizmo"]),
  schema_version: setting(
    z.int().min(0),
    "The schema version that this type had in the provider that you take over from, so that its state can be read.",
    2,
  ),
  identity: setting(
    z.strictObject({
      version: setting(z.int().min(0), "The version of that identity's schema.", 1),
      attributes: setting(
        z.record(name, z.enum(["string", "number", "bool"])),
        "The attributes of that identity, with their types.",
        { name: "string" },
      ),
    }),
    "The resource identity that the provider that you take over from has stored.",
    { version: 0, attributes: { id: "string" } },
  ),
  moved_from: setting(
    z.array(moveSourceSchema),
    "The resource types of other providers that users can move to this one with a `moved` block.",
    [{ provider: "acme/legacy", type: "legacy_widget" }],
  ),
  local_attributes: setting(
    localAttributes,
    "Attributes that are kept in the state and never sent to the API, for hooks to act on. Each key is the attribute's path in Terraform.",
    { wait_for_backup: "bool" },
  ),
  data_source: setting(
    z
      .strictObject({
        name: setting(name, "The data source's name, if it is not to be the resource's.", "widget_info"),
        local_attributes: setting(localAttributes, "Attributes of the data source that are never sent to the API.", {
          most_recent: "bool",
        }),
      })
      .partial(),
    "Settings for the data source that reads one object of this resource.",
    { name: "widget_info" },
  ),
};

const renamedArgument = z.strictObject({
  name: setting(name.optional(), "Another name for the argument in the provider block.", "host"),
  env: setting(
    z.array(z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable")).optional(),
    "More environment variables that set the argument.",
    ["ACME_HOST"],
  ),
});

export const providerFaceOptions = {
  arguments: setting(
    z
      .record(
        name,
        z.union([name.transform((one): z.output<typeof renamedArgument> => ({ name: one })), renamedArgument]),
      )
      .optional(),
    "Other names for the provider's arguments, which keep their own names too. The argument `insecure` exists only if it is listed here.",
    { endpoint: "host" },
  ),
  local_arguments: setting(
    localAttributes.optional(),
    "More arguments for the provider block, for a `Configure` hook to act on. Each key is the argument's path.",
    { token_command: "string" },
  ),
};
