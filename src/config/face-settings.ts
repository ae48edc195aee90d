// The settings that give a provider the names and the schema that an earlier one had.
import { z } from "zod";
import { moveSourceSchema } from "./moving-settings.js";

const flag = z.boolean();
const name = z.string().regex(/^[a-z_][a-z0-9_]*$/, "must be lower case letters, digits and underscores");
const dottedPath = z.string().regex(/^[a-z_]\w*(\.[a-z_]\w*)*$/, "must be a dotted path of names in Terraform");

const isType = (text: string): boolean => {
  const element = /^(?:list|set|map)\((.*)\)$/.exec(text)?.[1];
  return element ? element !== "dynamic" && isType(element) : /^(string|number|bool|dynamic|object)$/.test(text);
};
const type = z.string().refine(isType, "must be string, number, bool, dynamic, object, list(T), set(T) or map(T)");

export const blockSchema = z.union([z.enum(["list", "set", "single"]), z.literal(false)]);

export const localAttributeSchema = z.strictObject({
  type: type.describe("string, number, bool, dynamic, object, list(T), set(T) or map(T)."),
  block: blockSchema.optional().describe("Makes it a nested block, as for a field."),
  required: flag.optional().describe("Whether it must be configured."),
  output: flag.optional().describe("Whether it is never configured."),
  sensitive: flag.optional().describe("Whether it is hidden in plans, logs and errors."),
  description: z.string().optional().describe("Its text in the docs."),
  deprecated: z.string().optional().describe("The warning shown when it is used."),
});

export type LocalAttribute = z.output<typeof localAttributeSchema>;
export type LocalAttributes = Record<string, LocalAttribute>;

const localAttributes = z.record(
  dottedPath,
  z.union([type.transform((one): LocalAttribute => ({ type: one })), localAttributeSchema]),
);

export const faceOptions = {
  aliases: z.array(name).describe("Further names in Terraform, each for the very same type."),
  schema_version: z
    .int()
    .min(0)
    .describe("The schema version of the provider that this one takes over from, whose state it then reads."),
  identity: z
    .strictObject({
      version: z.int().min(0).describe("Its version."),
      attributes: z.record(name, z.enum(["string", "number", "bool"])).describe("Its attributes, with their types."),
    })
    .describe("The resource identity that the earlier provider stored."),
  moved_from: z.array(moveSourceSchema).describe("The types of other providers from which it takes moved blocks."),
  local_attributes: localAttributes.describe(
    "Attributes that the API knows nothing of, for hooks to act on, by dotted path in Terraform.",
  ),
  data_source: z
    .strictObject({
      name: name.describe("Its name in Terraform, where that is not the resource's."),
      local_attributes: localAttributes.describe("Attributes that the API knows nothing of."),
    })
    .partial()
    .describe("Settings of the data source that reads one of its objects."),
};

const renamedArgument = z.strictObject({
  name: name.optional().describe("Its further name in the provider block."),
  env: z
    .array(z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable"))
    .optional()
    .describe("Further environment variables that set it."),
});

export const providerFaceOptions = {
  arguments: z
    .record(
      name,
      z.union([name.transform((one): z.output<typeof renamedArgument> => ({ name: one })), renamedArgument]),
    )
    .optional()
    .describe("Further names for the provider block's arguments. To name insecure adds that argument."),
  local_arguments: localAttributes
    .optional()
    .describe("Further arguments of the provider block, for hooks to act on, by dotted path."),
};
