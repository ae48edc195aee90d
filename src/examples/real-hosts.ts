// A pattern may allow only its vendor's host. Such a value will do for the mock, but a real server might call it.
import type { Schema } from "../load/spec.js";
import type { Attribute, ProviderModel, Resource } from "../model/provider-model.js";
import { alternativesOf } from "../model/schemas/shape.js";
import { wordsOf } from "../model/spelling.js";
import { Encoded, entriesOf, type Values } from "./expressions.js";
import { withHarmlessHosts } from "./reserved.js";

const innerOf = (value: unknown) => entriesOf(value instanceof Encoded ? value.value : value);

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : innerOf(value).flatMap(([, inner]) => textsIn(inner));

const statesPattern = (own: Schema | undefined) =>
  own && (own.pattern ?? alternativesOf(own).some(({ schema }) => schema.pattern));

/** The texts in a made-up value that have a real host in them. */
export function realHostsIn(attribute: Attribute, value: unknown): string[] {
  const { type, elem, attributes, pattern, schemas, path } = attribute;
  const isReal = (text: string) => withHarmlessHosts(text, wordsOf(path.at(-1) ?? "")) !== text;
  if (type === "JSON" || type === "Dynamic")
    return textsIn(value).filter((text) => /:\/\/|@/.test(text) && isReal(text));
  if (typeof value === "string") {
    const hasPattern = () => pattern ?? [schemas.create, schemas.update, schemas.parameter].some(statesPattern);
    return !attribute.enum && isReal(value) && hasPattern() ? [value] : [];
  }
  return innerOf(value).flatMap(([name, inner]) => {
    const field = elem ?? attributes.find((one) => one.name === name);
    return field ? realHostsIn(field, inner) : [];
  });
}

/** Why an object with these values is not sent to a real server. The user answers for the values under `tests`. */
export function whyNotSent({ tests }: ProviderModel, resource: Resource, values: Values): string | undefined {
  const isMadeUp = (text: string) => !textsIn(tests).includes(text);
  const field = resource.attributes.find((one) => realHostsIn(one, values.get(one.name)).some(isMadeUp));
  return (
    field &&
    `the only value that was found for the pattern of ${resource.name}.${field.name} has a real host, which the server might call. ` +
      `Give it a value under tests.${resource.key}`
  );
}
