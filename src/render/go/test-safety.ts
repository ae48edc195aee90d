// What a generated test may do on the real API, and how it makes its bystander.

import { generatedSchema } from "../../config/test-settings.js";
import { endOf, isBelowOwn, madeIn, whatItBorrows } from "../../examples/borrowing.js";
import { PREFIX, Reference } from "../../examples/expressions.js";
import { generatedText } from "../../examples/generated.js";
import { type Example, resourceNamed, type TestLifecycle } from "../../examples/index.js";
import { otherValues } from "../../examples/others.js";
import { whyNotSent } from "../../examples/real-hosts.js";
import type { ProviderModel, Resource } from "../../model/provider-model.js";
import { goString } from "../escape.js";
import { inline, text } from "./literal.js";

/** A resource that can only be imported has no life to test, and neither have those below it. */
export function whyNotAtAll(model: ProviderModel, { parents, subject }: Example): string | undefined {
  const block = [subject, ...parents].find(({ type }) => resourceNamed(model, type)?.whyNoCreate);
  return block && `${block.isSubject ? "it" : `its parent ${block.type}`} can only be imported`;
}

/** A live test makes only what it can take away again, changes nobody else's object through its parents, and names no real host. */
export function whyNotLive(
  model: ProviderModel,
  { parents, subject, update, replace }: TestLifecycle,
): string | undefined {
  for (const block of [...parents, subject].filter(({ mode }) => mode !== "data")) {
    const resource = resourceNamed(model, block.type) as Resource;
    const who = block.isSubject ? "it" : `its parent ${block.type}`;
    if (!block.isSubject && whatItBorrows(resource, madeIn(block.values)))
      return `${who} is not the test's own to change`;
    const canDelete = resource.delete && !model.observed[resource.key]?.server?.ignores_delete;
    if (!canDelete && resource.kind !== "Singleton" && !isBelowOwn(resource, madeIn(block.values)))
      return `${who} could not be deleted afterwards`;
    const stages = block.isSubject ? [block.values, update, replace] : [block.values];
    const [why] = stages.flatMap((values) => (values && whyNotSent(model, resource, values)) ?? []);
    if (why) return why;
  }
  return undefined;
}

/** Whether the test's replacement gives the object another name. */
export function isRenamed({ keys }: Resource, { subject, update = subject.values, replace }: TestLifecycle): boolean {
  return [...keys, "name"].some(
    (name) => typeof replace?.get(name) === "string" && replace.get(name) !== update.get(name),
  );
}

export function borrowedBy(resource: Resource, { subject }: Example): string | undefined {
  return whatItBorrows(resource, madeIn(subject.values));
}

/** A second object differs from the first in its prefix. Where its key has none, it needs another key. */
export function bystanderLiteral(
  model: ProviderModel,
  resource: Resource,
  lifecycle: TestLifecycle,
): string | undefined {
  const { values } = lifecycle.subject;
  const references = resource.attributes.flatMap(({ name, refers }): [string, string][] => {
    const [value] = [values.get(name)].flat();
    return value instanceof Reference && !refers
      ? [[goString(name), goString(`${value.block.type}.${value.attribute}`)]]
      : [];
  });
  const refers = references.length > 0 ? inline("map[string]string", references) : undefined;
  const literal = (field: string, value?: string) =>
    inline("acctest.Bystander", [
      [field, text(value)],
      ["Refers", field === "None" ? undefined : refers],
    ]);
  if (resource.kind === "Singleton" || resource.read?.exclusive) return literal("None", "a parent has only one");
  if (!resource.read) return literal("None", "the API has no read that would show it");
  const end = endOf(resource);
  const keys = resource.attributes.filter(
    ({ name, is }) => resource.keys.includes(name) && (name === end || (!is.has("Parent") && !is.has("Shared"))),
  );
  const differs = keys.some(({ name, is, refers }) => {
    const value = values.get(name);
    return value === undefined ? is.has("Output") : !refers && typeof value === "string" && value.includes(PREFIX);
  });
  const stated = model.tests[resource.key]?.values ?? {};
  // A server may take each key only once.
  const otherKeys = Object.entries(stated).flatMap(([name, value]) => {
    const { data } = generatedSchema.safeParse(value);
    return data ? [[name, generatedText(data.$generate, `${model.name} ${resource.key} bystander`, data.for)]] : [];
  });
  if (differs && otherKeys.length > 0) return literal("Values", JSON.stringify(Object.fromEntries(otherKeys)));
  if (differs) return refers && literal("Values");

  for (const attribute of keys.toReversed()) {
    const { name } = attribute;
    const value = values.get(name);
    if (madeIn(values)(name)) return literal("End", name);
    const taken = [lifecycle.update?.get(name), lifecycle.replace?.get(name)];
    const isFree = (one: unknown) => !taken.includes(one) && !String(one).includes(PREFIX);
    // A value that the user gave may be the only one that is safe to use.
    const other = Object.hasOwn(stated, name) ? undefined : otherValues(attribute, value).find(isFree);
    if (other !== undefined) return literal("Values", JSON.stringify({ [name]: other }));
  }
  return literal("None", "no second value is known for its key");
}
