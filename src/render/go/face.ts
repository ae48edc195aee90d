// The parts of a declaration that give a type, or the provider block, the face that an earlier provider had.
import type { MoveSource } from "../../config/moving-settings.js";
import { onlyLocals } from "../../model/face/locals.js";
import type { DeclaredDataSource, DeclaredResource, Face, ProviderModel } from "../../model/provider-model.js";
import { attributesOf, sourceOf } from "../../model/views.js";
import { byKey } from "../../shared/order.js";
import { goString } from "../escape.js";
import { attributesLiteral } from "./attributes.js";
import { type GoField, inline, lines, strings, text } from "./literal.js";

/** Whether any resource has state from an earlier provider. Only then does the project get the code that reads it. */
export function hasOldState({ resources, retired }: ProviderModel): boolean {
  return [...resources, ...retired.resources].some(({ face }) => face?.schemaVersion !== undefined);
}

export function resourceFace(resource: DeclaredResource): GoField[] {
  const { face } = resource;
  return [
    ["OtherNames", strings(face?.names)],
    ["Predecessor", predecessorLiteral(face)],
    ["MovedFrom", lines("[]api.MoveSource", (face?.movedFrom ?? []).map(moveSourceLiteral))],
    ["SourceName", text(face?.sourceName)],
    ["SourceLocals", face?.sourceLocals && attributesLiteral(onlyLocals(sourceOf(resource)))],
  ];
}

export function dataSourceFace(source: DeclaredDataSource): GoField[] {
  const { face } = source;
  return [
    ["OtherNames", strings(face?.names)],
    ["ID", text(face?.id)],
    ["Predecessor", predecessorLiteral(face)],
    ["Locals", face?.sourceLocals && attributesLiteral(onlyLocals(attributesOf(source, [])))],
  ];
}

export function providerFace({ face }: ProviderModel): GoField[] {
  const named = Object.entries(face?.arguments ?? {})
    .sort(byKey)
    .map(([own, { name, env }]): GoField => {
      const fields: GoField[] = [
        ["Name", text(name)],
        ["Env", strings(env)],
      ];
      return [goString(own), inline("", fields)];
    });
  return [
    ["Arguments", named.length > 0 ? inline("map[string]api.Argument", named) : undefined],
    ["Locals", attributesLiteral(face?.locals ?? [])],
  ];
}

function moveSourceLiteral({ provider, type, id_format, attributes = {} }: MoveSource): string {
  const taken = Object.entries(attributes)
    .sort(byKey)
    .map(([name, path]): GoField => [goString(name), goString(path)]);
  return inline("", [
    ["Provider", text(provider)],
    ["Type", text(type)],
    ["ID", text(id_format)],
    ["Attributes", taken.length > 0 ? inline("map[string]string", taken) : undefined],
  ]);
}

function predecessorLiteral(face: Face | undefined): string | undefined {
  if (face?.schemaVersion === undefined) return undefined;
  const { schemaVersion, identity } = face;
  const version: GoField = ["SchemaVersion", `${schemaVersion}`];
  if (!identity) return inline("&api.Predecessor", [version]);
  const types: Record<string, string> = { string: "api.String", number: "api.Number", bool: "api.Bool" };
  const attributes = Object.entries(identity.attributes)
    .sort(byKey)
    .map(([name, type]) => `{Name: ${goString(name)}, Type: ${types[type]}}`);
  return inline("&api.Predecessor", [
    version,
    ["IdentityVersion", `${identity.version}`],
    ["Identity", lines("[]api.Attribute", attributes)],
  ]);
}
