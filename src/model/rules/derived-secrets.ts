// What derives from a secret is secret.
import pluralize from "pluralize";
import type { FieldSettings } from "../../config/config-schema.js";
import { hide } from "../attributes/secret-values.js";
import { itemCallOf, placeholdersIn, shapeOf } from "../provider/links.js";
import type { Attribute, DataSource, Resource } from "../provider-model.js";
import { wordsOf } from "../spelling.js";
import { childrenOf, inputsIn } from "../tree.js";
import { isSecretName } from "./secrets.js";

const ADDRESS = /(^|_)(url|uri|link|href|self)$/;
const WAY_IN = /(^|_)(url|uri|link|endpoint|connection|conn|command)s?$/;
const CONNECTION = /^((private|public|internal|external|service|server)_)?(url|uri)$/;

/** Hides the keys that are secrets, the outputs that spell them out, and an address beside a password. */
export function hideDerived(resource: Resource, settings: ReadonlyMap<Attribute, FieldSettings>): void {
  const open = resource.attributes.filter((one) => settings.get(one)?.sensitive === undefined);
  for (const key of open.filter((one) => resource.keys.includes(one.name) && isSecretKey(one, resource))) hide(key);

  const secrets = resource.attributes.filter(({ is }) => is.has("Sensitive")).map(({ name }) => name);
  const hasSecretKey = secrets.some((name) => resource.keys.includes(name));
  const hasPassword = secrets.some((name) => /^((admin|root|master|db|database)_)?password$/.test(name));
  for (const output of open.filter(({ is, type }) => is.has("Output") && type === "String")) {
    const words = wordsOf(output.name);
    if (resource.keys.includes(output.name)) continue;
    if ((hasSecretKey && ADDRESS.test(words)) || (hasPassword && CONNECTION.test(words))) hide(output);
  }
  hideToldOnce(
    resource.attributes.filter(({ name }) => !resource.keys.includes(name)),
    settings,
  );
  hideFormattedId(resource);
}

/** An address that only the create tells often has a password or a token in it, which could not be masked without losing it. */
function hideToldOnce(attributes: Attribute[], settings: ReadonlyMap<Attribute, FieldSettings>, isOnce = false): void {
  for (const one of attributes.filter((each) => settings.get(each)?.sensitive === undefined)) {
    const once = isOnce || (one.is.has("Output") && one.is.has("NeverRead"));
    const isAddress = WAY_IN.test(wordsOf(one.name)) || /^ur[il]$/.test(one.schemas.read?.format ?? "");
    if (once && isAddress && (one.elem ?? one).type === "String") hide(one);
    if (once || !one.is.has("Output")) hideToldOnce(childrenOf(one), settings, once);
  }
}

function hideFormattedId({ id, attributes }: Resource): void {
  const isInId = ({ name, is }: Attribute) =>
    is.has("Sensitive") && (id?.includes(`{${name}}`) || id?.includes(`{+${name}}`));
  const formatted = id !== undefined && attributes.some(isInId) && attributes.find(({ name }) => name === "id");
  if (formatted) hide(formatted);
}

function isSecretKey({ name, type, is, enum: values, schemas }: Attribute, resource: Resource): boolean {
  if (Object.values(schemas).some((schema) => schema?.format === "password")) return true;
  // Beside a secret key, an access key only says whose it is.
  if (resource.attributes.some((other) => other.is.has("Sensitive") && /(^|_)secret(_|$)/.test(other.name)))
    return false;
  // A "key" that only a path has says which object is meant.
  if (!schemas.create && !schemas.read && name.endsWith("_key")) return false;
  // In /secrets/{secret} the parameter is the secret's name, unless the server makes it up and shows it under that name.
  const segments = [resource.read, ...resource.create].flatMap((call) => call?.path.split("/") ?? []);
  const isNamesake = segments.some(
    (segment) => !segment.includes("{") && name.endsWith(pluralize.singular(wordsOf(segment))),
  );
  return type === "String" && !values && isSecretName(name) && (!isNamesake || (is.has("Output") && !!schemas.read));
}

const secretKeysOf = ({ attributes, keys }: Resource) =>
  attributes.filter(({ name, is }) => is.has("Sensitive") && keys.includes(name));

/** A key that is a secret is one wherever it is given or listed. */
export function hideCopies(resources: readonly Resource[], dataSources: readonly DataSource[]): void {
  const secrets = new Set(resources.flatMap((one) => secretKeysOf(one).map(({ name }) => `${one.name}.${name}`)));
  if (secrets.size === 0) return;
  for (const resource of resources) {
    for (const { attribute } of inputsIn(resource.attributes)) {
      if (attribute.refers && secrets.has(`${attribute.refers.resource}.${attribute.refers.attribute}`))
        hide(attribute);
    }
    hideFormattedId(resource);
  }
  const byShape = new Map(resources.map((resource) => [shapeOf(itemCallOf(resource)?.path ?? "?"), resource]));
  const byId = new Map(resources.map((resource) => [resource.finding.id, resource]));
  for (const source of dataSources) {
    const names = placeholdersIn(source.read.path);
    const segments = shapeOf(source.read.path).split("/");
    for (const parent of segments.flatMap((_, at) => byShape.get(segments.slice(0, at + 1).join("/")) ?? [])) {
      for (const [at, key] of placeholdersIn(itemCallOf(parent)?.path ?? "").entries()) {
        const argument = source.arguments.find(({ name }) => name === names[at]);
        if (argument && secrets.has(`${parent.name}.${key}`)) hide(argument);
      }
    }
    const listed = byId.get(source.finding.of ?? "");
    const places = listed ? secretKeysOf(listed).map((key) => String(key.readAs ?? key.wire)) : [];
    for (const field of source.attributes) if (places.includes(String(field.wire))) hide(field);
  }
}
