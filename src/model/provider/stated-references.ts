// The setting `refers`, which says whose key a field holds whatever its name is.
import { suggest } from "../../config/nearest.js";
import type { Decision } from "../../shared/decision.js";
import { InputError } from "../../shared/errors.js";
import { leafOf } from "../attributes/field-settings.js";
import { findChain } from "../attributes/related.js";
import type { Attribute, Resource } from "../provider-model.js";
import { inputsIn } from "../tree.js";

/** The inputs of a resource that have the setting, each with its decision. */
function statedIn({ decisions, attributes }: Resource): [Attribute, Decision][] {
  return decisions
    .filter(({ setting }) => setting === "refers")
    .flatMap((decision) =>
      inputsIn(attributes).flatMap(({ attribute }): [Attribute, Decision][] =>
        attribute.id === decision.attribute && canRefer(attribute) ? [[attribute, decision]] : [],
      ),
    );
}

export function canRefer(attribute: Attribute): boolean {
  return attribute.type !== "Map" && ["String", "Integer", "Number"].includes((attribute.elem ?? attribute).type);
}

/**
 * Puts the stated links in the place of the inferred ones, and returns the attributes whose setting names a field.
 * `absent` knows the resources that are not generated.
 */
export function linkAsStated(
  owners: readonly Resource[],
  resources: readonly Resource[],
  absent: (name: string) => boolean,
): Set<Attribute> {
  const stated = owners.flatMap(statedIn);
  for (const [attribute, { value, where }] of stated) {
    const fail = (problem: string): never => {
      throw new InputError(`${where}: ${problem}`);
    };
    const [name = "", field] = String(value).split(".");
    const target = resources.find(({ key }) => key === name) ?? resources.find((one) => one.name === name);
    attribute.refers = undefined;
    if (value === false || (!target && absent(name))) continue;
    const { attributes, keys } =
      target ??
      fail(
        `there is no resource "${name}".${suggest(
          name,
          resources.map(({ key }) => key),
        )}`,
      );
    const wanted = field ?? keys.at(-1) ?? fail(`${name} has no key. Name one of its fields, as ${name}.FIELD.`);
    const known = attributes.filter(({ is }) => !is.has("Constant") && !is.has("Managing"));
    const [held] =
      findChain(known, wanted) ??
      fail(
        `${name} has no field "${wanted}".${suggest(
          wanted,
          known.map((one) => one.name),
        )}`,
      );
    if (
      !target ||
      !held ||
      held.elem ||
      !canRefer(held) ||
      (leafOf(attribute).type !== "String" && held.type === "String")
    )
      return fail(
        `cannot take effect: ${attribute.name} cannot hold the ${wanted} of ${name}, which is of another type.`,
      );
    attribute.refers = { resource: target.name, attribute: held.name };
  }
  return new Set(stated.flatMap(([attribute, { value }]) => (String(value).includes(".") ? attribute : [])));
}
