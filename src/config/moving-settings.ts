// The settings by which another provider's types come over one at a time.
import { z } from "zod";

const argument = String.raw`(ctx|version|nil|true|false|"[\w .:/+-]*")`;
const call = new RegExp(String.raw`^[A-Z]\w*(\((${argument}(, ?${argument})*)?\))*$`);

export const oldProviderSchema = z.strictObject({
  package: z
    .string()
    .regex(/^[\w~-][\w.~-]*(\/[\w~-][\w.~-]*)*$/, "must be the import path of a Go package")
    .describe("The import path of its Go package."),
  provider: z
    .string()
    .regex(call, "must be a function of that package, or a call such as Provider() or New(ctx, version)")
    .describe("The function or call in that package that gives the provider, such as Provider or New(version)."),
});

export const moveSourceSchema = z.strictObject({
  provider: z
    .string()
    .regex(/^([\w.-]+(:\d+)?\/)?[\w-]+\/[\w-]+$/, "must be a provider's source, such as acme/shop")
    .describe("Its provider, as NAMESPACE/NAME or HOST/NAMESPACE/NAME."),
  type: z
    .string()
    .regex(/^[A-Za-z_][\w-]*$/, "must be the name of a resource type")
    .describe("Its whole name."),
  id_format: z.string().min(1).optional().describe("The form of its id, as a template of this resource's keys."),
  attributes: z
    .record(z.string(), z.string().regex(/^[^.]+(\.[^.]+)*$/, "must be a dotted path"))
    .optional()
    .describe("From an attribute of this resource to the dotted path of the one that it is taken from."),
});

export type OldProviderSettings = z.output<typeof oldProviderSchema>;
export type MoveSource = z.output<typeof moveSourceSchema>;
