// The settings by which another provider's types come over one at a time.
import { z } from "zod";
import { setting } from "./setting.js";

const argument = String.raw`(ctx|version|nil|true|false|"[\w .:/+-]*")`;
const call = new RegExp(String.raw`^[A-Z]\w*(\((${argument}(, ?${argument})*)?\))*$`);

export const oldProviderSchema = z.strictObject({
  package: setting(
    z.string().regex(/^[\w~-][\w.~-]*(\/[\w~-][\w.~-]*)*$/, "must be the import path of a Go package"),
    "The import path of the hand-written provider's Go package.",
    "example.com/acme/old",
  ),
  provider: setting(
    z.string().regex(call, "must be a function of that package, or a call such as Provider() or New(ctx, version)"),
    "The function in that package that returns the provider, or a call of it.",
    "New(version)",
  ),
});

export const moveSourceSchema = z.strictObject({
  provider: setting(
    z.string().regex(/^([\w.-]+(:\d+)?\/)?[\w-]+\/[\w-]+$/, "must be a provider's source, such as acme/shop"),
    "The other provider, as `NAMESPACE/NAME` or `HOST/NAMESPACE/NAME`.",
    "acme/legacy",
  ),
  type: setting(
    z.string().regex(/^[A-Za-z_][\w-]*$/, "must be the name of a resource type"),
    "The name of the resource type in that provider, with its prefix.",
    "legacy_widget",
  ),
  id_format: setting(
    z.string().min(1).optional(),
    "The form of that type's `id`, in which `{name}` stands for a key of this resource.",
    "{zone}:{name}",
  ),
  attributes: setting(
    z.record(z.string(), z.string().regex(/^[^.]+(\.[^.]+)*$/, "must be a dotted path")).optional(),
    "For each attribute of this resource, the path of the attribute in that type that gives its value.",
    { zone: "domain" },
  ),
});

export type OldProviderSettings = z.output<typeof oldProviderSchema>;
export type MoveSource = z.output<typeof moveSourceSchema>;
