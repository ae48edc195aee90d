// Gives resources, data sources and the provider block the names and the schemas that an earlier provider had.
import type { ProviderSettings } from "../../config/config-schema.js";
import type { LocalAttributes } from "../../config/face-settings.js";
import type { Configured } from "../../decide/configured.js";
import { InputError } from "../../shared/errors.js";
import { RESERVED } from "../attributes/naming.js";
import { placeholdersIn } from "../provider/links.js";
import type { Attribute, DataSource, Face, ProviderFace, Resource } from "../provider-model.js";
import { SettingError } from "../setting-error.js";
import { attributesOf, sourceOf } from "../views.js";
import { shapeFields } from "./blocks.js";
import { withLocals } from "./locals.js";

export { allowFallbacks } from "./fallbacks.js";

function faceOf({ settings }: Configured<unknown>, more: Partial<Face>): Face | undefined {
  const face = { names: settings.aliases ?? [], schemaVersion: settings.schema_version, ...more };
  const { names, ...rest } = face;
  return names.length > 0 || Object.values(rest).some((part) => part !== undefined) ? face : undefined;
}

function checked(roots: readonly Attribute[], locals: LocalAttributes | undefined, refuse: (problem: string) => never) {
  const reserved = [...RESERVED, "timeouts"].find((name) => locals && Object.hasOwn(locals, name));
  return reserved ? refuse(`${reserved} cannot be an attribute's name here`) : withLocals(roots, locals, refuse);
}

const refuser = (section: "resources" | "data_sources", configured: Configured<unknown>, setting: string) => {
  return (problem: string): never => {
    throw new SettingError({ section, configured }, undefined, setting, problem);
  };
};

export function giveFace(resource: Resource, configured: Configured<unknown>): void {
  const { identity, timeouts, local_attributes: locals, data_source: source, schema_version } = configured.settings;
  const refuse = (setting: string) => refuser("resources", configured, setting);
  if (identity && schema_version === undefined)
    refuse("identity")("is that of an earlier provider, and needs schema_version");
  if (source && !resource.read) refuse("data_source")(`${resource.key} has no read, and so no data source`);
  resource.face = faceOf(configured, {
    identity,
    timeoutsBlock: timeouts?.block || undefined,
    movedFrom: configured.settings.moved_from,
    sourceName: source?.name,
    sourceLocals: source?.local_attributes,
  });
  shapeFields(resource.attributes, resource.decisions, schema_version !== undefined);
  if (locals) resource.attributes = checked(resource.attributes, locals, refuse("local_attributes"));
  if (source) checked(sourceOf({ ...resource, face: undefined }), source.local_attributes, refuse("data_source"));
}

export function giveSourceFace(source: DataSource, configured: Configured<unknown>): void {
  const { id_format: id, local_attributes: locals, schema_version } = configured.settings;
  const refuse = (setting: string) => refuser("data_sources", configured, setting);
  shapeFields([...source.arguments, ...source.attributes], source.decisions, schema_version !== undefined);
  if (id === undefined && !locals) {
    source.face = faceOf(configured, {});
    return;
  }
  const shown = attributesOf(source, []);
  const names = shown.map(({ name }) => name);
  const unknown = placeholdersIn(id ?? "").find((name) => !names.includes(name));
  if (unknown) refuse("id_format")(`there is no attribute ${unknown} here. There are: ${names.join(", ")}`);
  if (id !== undefined && names.includes("id"))
    refuse("id_format")("it has an id already. Give that field another name");
  const description = `The ID, in the form \`${id}\`.`;
  const sourceLocals = { ...locals, ...(id !== undefined && { id: { type: "string", output: true, description } }) };
  checked(shown, sourceLocals, refuse("local_attributes"));
  source.face = faceOf(configured, { id, sourceLocals });
}

export function providerFace({ arguments: named, local_arguments }: ProviderSettings): ProviderFace | undefined {
  if (!named && !local_arguments) return undefined;
  const refuse = (problem: string): never => {
    throw new InputError(`provider.local_arguments: ${problem}.`);
  };
  const reserved = ["alias", "version"].find((name) => Object.hasOwn(local_arguments ?? {}, name));
  if (reserved) refuse(`${reserved} cannot be an argument's name`);
  const output = Object.entries(local_arguments ?? {}).find(([, local]) => local.output);
  if (output) refuse(`${output[0]} cannot be an output, since a provider block has none`);
  return { arguments: named ?? {}, locals: withLocals([], local_arguments, refuse) };
}
