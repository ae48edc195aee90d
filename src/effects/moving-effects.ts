// What is left to old code needs such code, and a moved block needs all that addresses its object.
import type { Config } from "../config/config-schema.js";
import type { MoveSource } from "../config/moving-settings.js";
import { isPattern } from "../config/patterns.js";
import { isTypeAddress } from "../config/takeover-settings.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import { importKeysOf } from "../model/tree.js";
import type { Found } from "./rule.js";

export function ofOldCode({ takeover = {}, old_code, provider }: Config, { oldCode }: ProviderModel): Found[] {
  const entries = Object.keys(takeover).filter((key) => takeover[key] === "old_code");
  const unset = 'there is no old code. Name its Go package and its constructor under the top-level key "old_code"';
  if (!old_code) return entries.slice(0, 1).map((key) => [["takeover", key], unset]);
  const generated = [provider.module, `${provider.module}/internal/provider`];
  return [
    ...entries
      .filter((key) => !isPattern(key) && !isTypeAddress(key) && !key.startsWith("provider."))
      .map((key): Found => [["takeover", key], "the old code serves all of a type, or none of it"]),
    ...(oldCode?.staying ?? [])
      .filter((key) => takeover[key] === "generated")
      .map(
        (key): Found => [["takeover", key], `no generated type stands for the old ${key}. "tfsmith adopt" pairs them`],
      ),
    ...old_code
      .filter((one) => generated.includes(one.package))
      .map(
        (one): Found => [["old_code"], `${one.package} is generated. Move the old code, for example to internal/old`],
      ),
  ];
}

export function ofMoves({ resources: settings = {} }: Config, { resources }: ProviderModel): Found[] {
  return resources.flatMap((resource) => {
    const sources = settings[resource.key]?.moved_from ?? [];
    const problems = sources.length > 0 && !resource.face?.movedFrom ? ["a part of a policy takes no moved block"] : [];
    return [...problems, ...sources.flatMap((source) => problemWith(resource, source) || [])].map(
      (why): Found => [["resources", resource.key, "moved_from"], why],
    );
  });
}

function problemWith(resource: Resource, { type, id_format, attributes = {} }: MoveSource): string | undefined {
  if (!resource.read) return `${resource.name} has no read, so nothing would fill in its state`;
  const keys = importKeysOf(resource);
  const inId = placeholdersIn(id_format ?? "");
  const stray = inId.find((name) => !keys.includes(name));
  if (stray) return `${stray} in the id_format of ${type} is no key. The keys are: ${keys.join(", ")}`;

  const plain = resource.attributes.filter(
    (one) => ["String", "Integer", "Number", "Bool"].includes(one.type) && !one.is.has("Constant"),
  );
  const unfit = Object.keys(attributes).find((name) => !plain.some((one) => one.name === name));
  if (unfit) return `${resource.name} has no string, number or boolean ${unfit}. Its keys are: ${keys.join(", ")}`;

  const isOptional = (name: string) =>
    resource.attributes.some(({ name: own, is }) => own === name && (is.has("Shared") || is.has("Optional")));
  const missing = keys.find((name) => !inId.includes(name) && !Object.hasOwn(attributes, name) && !isOptional(name));
  return id_format && missing && `neither the id_format nor the attributes of ${type} give the key ${missing}`;
}
